"""Protobuf classes for the messages, in pools of their own, so that TensorFlow's can be loaded beside them."""

import re
from functools import cache
from typing import Any, TypeAlias

from google.protobuf import any_pb2
from google.protobuf.descriptor_pb2 import DescriptorProto, FieldDescriptorProto, FileDescriptorProto
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message_factory import GetMessageClass
from google.protobuf.unknown_fields import UnknownFieldSet

from irlog.frontends.tensorflow.messages import ENUMS, MESSAGES

Proto: TypeAlias = Any
"""A message whose class is made at run time."""

_LEFT_ENCODED = {("NodeDef", "attr"): "bytes*", ("NodeDef", "experimental_type"): "bytes?"}


def message(name: str, *, for_text: bool = False) -> Any:
    """A message class. Except for text, it leaves a node's attributes as encoded `NamedAttr`s.

    Most attributes repeat, so each is decoded just once, and all are written back bit for bit.
    """
    return GetMessageClass(pool(for_text).FindMessageTypeByName(f"tensorflow.{name}"))


def unknown_fields(proto: Proto) -> list[tuple[int, object]]:
    """The number and content of each field that the message's class does not list."""
    fields: Any = UnknownFieldSet(proto)
    return [(field.field_number, field.data) for field in fields] if fields else []


@cache
def pool(for_text: bool) -> Any:
    file = FileDescriptorProto(name="tensorflow.proto", package="tensorflow", syntax="proto3")
    file.dependency.append(any_pb2.DESCRIPTOR.name)
    for name, numbers in ENUMS.items():
        values = file.enum_type.add(name=name).value
        for label, number in numbers.items():
            values.add(name=label, number=number)
    for name, fields in re.findall(r"^(\w+):(.*(?:\n .*)*)", MESSAGES, re.MULTILINE):
        described = file.message_type.add(name=name)
        for number, field, type in re.findall(r"(\d+) (\w+) ([^,]+)", fields):
            _add_field(described, int(number), field, type if for_text else _LEFT_ENCODED.get((name, field), type))
    made: Any = DescriptorPool()
    made.AddSerializedFile(any_pb2.DESCRIPTOR.serialized_pb)
    made.Add(file)
    return made


def _add_field(holder: DescriptorProto, number: int, name: str, type: str) -> None:
    if ">" in type:
        entry = holder.nested_type.add(name=name.title().replace("_", "") + "Entry")
        entry.options.map_entry = True
        key, value = type.split(">")
        _add_field(entry, 1, "key", key)
        _add_field(entry, 2, "value", value)
        type = f"{holder.name}.{entry.name}*"
    field, base = holder.field.add(name=name, number=number), type.rstrip("*|?")
    field.label = field.LABEL_REPEATED if type.endswith("*") else field.LABEL_OPTIONAL
    if base.islower():
        field.type = FieldDescriptorProto.Type.Value(f"TYPE_{base.upper()}")
    else:
        field.type = field.TYPE_ENUM if base in ENUMS else field.TYPE_MESSAGE
        field.type_name = ".google.protobuf.Any" if base == "Any" else f".tensorflow.{base}"
    if type.endswith("?") or (type.endswith("|") and not holder.oneof_decl):
        holder.oneof_decl.add(name=f"has_{name}" if type.endswith("?") else "choice")
    if type.endswith(("?", "|")):
        field.oneof_index = len(holder.oneof_decl) - 1
