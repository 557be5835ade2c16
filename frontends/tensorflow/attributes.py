"""A node's attributes and tensors, as values that compare bit for bit."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from math import isnan, prod

import numpy as np

from irlog.frontends.tensorflow.messages import ENUMS
from irlog.frontends.tensorflow.proto import Proto, message, unknown_fields
from irlog.graph.attributes import Attributes, Blob, ValueType, single_precision

CLUSTER, COLOCATION = "_irlog_cluster", "_class"
NamedAttr = message("NamedAttr")

_UNDERSTOOD = {CLUSTER, COLOCATION, "_output_shapes", "_has_manual_control_dependencies"}
_RESERVED = ("device", "full_type", "unknown_fields", "has_private_attrs")
_DTYPES = {number: name for name, number in ENUMS["DataType"].items()}
_FEW, _LARGE = 64, 4096
_LISTED = {
    "DT_FLOAT": ("<f4", "float_val"),
    "DT_DOUBLE": ("<f8", "double_val"),
    "DT_INT32": ("<i4", "int_val"),
    "DT_INT64": ("<i8", "int64_val"),
    "DT_BOOL": ("?", "bool_val"),
}
"""The types whose elements rules can read, with the field that holds them when `tensor_content` does not."""


@dataclass(frozen=True)
class _Encoded:
    """One of a node's attributes, left where it is, so that weights are not held twice."""

    node: Proto
    index: int
    digest: int

    def __hash__(self) -> int:
        return self.digest

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Encoded) and self.node.attr[self.index] == other.node.attr[other.index]


@dataclass(frozen=True)
class Tensor(Blob):
    form: ValueType
    content: bytes | _Encoded = field(repr=False)
    """The bytes of the elements if they are few and plain, or else the whole encoding."""

    @property
    def type(self) -> ValueType:
        return self.form

    def items(self) -> Sequence[object]:
        if not isinstance(self.content, bytes):
            return ()
        items = np.frombuffer(self.content, _LISTED[self.form.name][0]).tolist()
        return list(map(single_precision, items) if self.form.name == "DT_FLOAT" else items)


class AttributeReader:
    """Nodes with equal attributes share one mapping."""

    def __init__(self) -> None:
        self._entries: dict[bytes, tuple[str, object]] = {}
        self._mappings: dict[Hashable, Attributes] = {}

    def of(self, node: Proto) -> Attributes:
        entries = node.attr[:]
        key = node.device, node.experimental_type, *entries
        attrs = self._mappings.get(key)
        if attrs is None:
            attrs = self._mapping(node, entries)
            if sum(map(len, entries)) < _LARGE:
                self._mappings[key] = attrs
        if unknown := unknown_fields(node):
            return {**attrs, "unknown_fields": repr(unknown)}
        return attrs

    def _mapping(self, node: Proto, entries: list[bytes]) -> Attributes:
        attrs = dict([self._entries.get(each) or self._decode(node, index, each) for index, each in enumerate(entries)])
        if any(name.startswith("_") for name in attrs.keys() - _UNDERSTOOD):
            attrs["has_private_attrs"] = True
        if node.device:
            attrs["device"] = node.device
        if node.experimental_type:
            attrs["full_type"] = node.experimental_type
        return attrs

    def _decode(self, node: Proto, index: int, encoded: bytes) -> tuple[str, object]:
        entry = NamedAttr.FromString(encoded)
        name, kind = entry.key, entry.value.WhichOneof("choice")
        value: object
        if kind == "tensor":
            value = _tensor(entry.value.tensor, _Encoded(node, index, hash(encoded)))
        else:
            try:
                value = _plain(kind, entry.value)
            except _NotPlain:
                value = encoded
        found = f"attr:{name}" if name in _RESERVED else name, value
        if len(encoded) < _LARGE:
            self._entries[encoded] = found
        return found


class _NotPlain(Exception):
    """No Python value would tell the attribute from all others."""


def _plain(kind: str | None, attribute: Proto) -> object:
    if kind is None or unknown_fields(attribute):
        raise _NotPlain
    return _item(kind, getattr(attribute, kind))


def _item(kind: str, item: Proto) -> object:
    match kind:
        case "i" | "b":
            return item
        case "s":
            return item.decode(errors="surrogateescape")
        case "f" if not isnan(item):  # A NaN may lose bits on its way through Python.
            return single_precision(item)
        case "type":
            return _DTYPES.get(item, item)
        case "shape" if not unknown_fields(item):
            return None if item.unknown_rank else tuple([each.size for each in item.dim])
        case "list" if not unknown_fields(item):
            return tuple([_item(about.name, each) for about, items in item.ListFields() for each in items])
        case "func" if not unknown_fields(item):
            attrs = {name: _plain(each.WhichOneof("choice"), each) for name, each in item.attr.items()}
            return (item.name, attrs) if attrs else item.name
        case _:
            raise _NotPlain


def _tensor(proto: Proto, encoded: _Encoded) -> Tensor:
    """A small tensor is compared by its elements, which TensorFlow has several ways to write."""
    sizes = tuple([each.size for each in proto.tensor_shape.dim])
    form, count = ValueType(_DTYPES.get(proto.dtype, str(proto.dtype)), sizes), prod(sizes)
    if form.name in _LISTED and 0 <= count <= _FEW and not unknown_fields(proto):
        dtype, listed = _LISTED[form.name]
        raw, items = proto.tensor_content, getattr(proto, listed)[:]
        if len(raw) == count * np.dtype(dtype).itemsize:
            return Tensor(form, raw)
        if not raw and len(items) <= count and not any(map(isnan, items)):
            return Tensor(form, np.array(items + (items[-1:] or [0]) * (count - len(items)), dtype).tobytes())
    return Tensor(form, encoded)
