"""ONNX's attributes and tensors, as values that compare bit for bit."""

from collections import Counter
from collections.abc import Sequence
from math import isnan, prod

import numpy as np
from google.protobuf.message import Message
from xxhash import xxh3_64_intdigest

from irlog.frontends.onnx.external import ExternalData, tensors_in
from irlog.frontends.onnx.proto import pb
from irlog.frontends.onnx.value_types import tensor_type
from irlog.graph.attributes import Blob, ValueType, single_precision

_Attribute, _Tensor = pb.AttributeProto, pb.TensorProto
_FEW = 64
_LISTED: dict[int, tuple[str, str]] = {
    _Tensor.INT64: ("<i8", "int64_data"),
    _Tensor.INT32: ("<i4", "int32_data"),
    _Tensor.FLOAT: ("<f4", "float_data"),
    _Tensor.DOUBLE: ("<f8", "double_data"),
    _Tensor.BOOL: ("?", "int32_data"),
}
"""The types whose elements rules can read, with the field that holds them when `raw_data` does not."""


class Tensor(Blob):
    __slots__ = ("_external", "_form", "_forms", "_proto")

    def __init__(self, proto: pb.TensorProto, external: memoryview | None, forms: Counter[tuple[int, ...]]) -> None:
        """`forms` counts the model's tensors by element type and shape."""
        self._proto, self._external, self._forms = proto, external, forms
        self._form = proto.data_type, *proto.dims
        forms[self._form] += 1

    def __repr__(self) -> str:
        return f"<tensor {self.type.name}{list(self._proto.dims)}>"

    @property
    def type(self) -> ValueType:
        return tensor_type(self._proto)

    def items(self) -> Sequence[object]:
        if self._proto.data_type not in _LISTED or prod(self._proto.dims) > _FEW:
            return ()
        dtype, (raw, content) = np.dtype(_LISTED[self._proto.data_type][0]), self._content()
        if not raw or len(content) % dtype.itemsize:
            return ()
        items = np.frombuffer(content, dtype).tolist()
        return list(map(single_precision, items) if self._proto.data_type == _Tensor.FLOAT else items)

    def __hash__(self) -> int:
        """A tensor that no other matches in type and shape is never read."""
        return hash((self._form, self._forms[self._form] > 1 and xxh3_64_intdigest(self._content()[1])))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tensor) or self._form != other._form:
            return False
        (raw, content), (other_raw, other_content) = self._content(), other._content()
        return raw == other_raw and bytes(content) == bytes(other_content)

    def _content(self) -> tuple[bool, bytes | memoryview]:
        """The elements as `raw_data` would hold them, or else (with False) the tensor's encoding."""
        proto = self._proto
        if self._external is not None:
            return True, self._external
        if not proto.data_location and not proto.HasField("segment"):
            if raw := proto.raw_data:
                return True, raw
            if proto.data_type in _LISTED:
                dtype, field = _LISTED[proto.data_type]
                items = np.array(list(getattr(proto, field)), dtype)
                if (items == items).all():  # A NaN may lose bits on its way through Python.
                    return True, items.tobytes()
        nameless = _Tensor()
        nameless.CopyFrom(proto)
        if not proto.data_location:  # Data that could not be read keeps its name, and so equals no other.
            nameless.ClearField("name")
        return False, nameless.SerializeToString()


class Attributes:
    """Reads the attributes of one model."""

    def __init__(self, external: ExternalData) -> None:
        self._external = external
        self._forms: Counter[tuple[int, ...]] = Counter()

    def tensor(self, proto: pb.TensorProto) -> Tensor:
        return Tensor(proto, self._external.find(proto) if proto.data_location else None, self._forms)

    def check_data(self, message: Message) -> None:
        """Find the external data of tensors that do not become attributes."""
        for tensor in tensors_in(message):
            self.tensor(tensor)

    def value(self, attribute: pb.AttributeProto) -> object:
        if attribute.ref_attr_name:
            return {"ref": attribute.ref_attr_name}
        match attribute.type:
            case _Attribute.TENSOR:
                return self.tensor(attribute.t)
            case _Attribute.INT:
                return attribute.i
            case _Attribute.INTS:
                return tuple(attribute.ints)
            case _Attribute.FLOAT if not isnan(attribute.f):
                return single_precision(attribute.f)
            case _Attribute.FLOATS if not any(map(isnan, attribute.floats)):
                return tuple(map(single_precision, attribute.floats))
            case _Attribute.STRING:
                return _text(attribute.s)
            case _Attribute.STRINGS:
                return tuple(map(_text, attribute.strings))
            case _:
                self.check_data(attribute)
                return attribute.SerializeToString()


def _text(string: bytes) -> str:
    return string.decode(errors="surrogateescape")
