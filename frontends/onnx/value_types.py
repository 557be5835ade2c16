"""ONNX's types, as the graph model has them."""

import re
from math import prod

from irlog.frontends.onnx.proto import pb
from irlog.graph.attributes import ValueType

_NAMES = {number: name.lower() for name, number in pb.TensorProto.DataType.items()}
_BITS = {"float": 32, "double": 64, "bool": 8}


def tensor_type(tensor: pb.TensorProto) -> ValueType:
    return ValueType(_name(tensor.data_type), tuple(tensor.dims))


def value_type(type: pb.TypeProto) -> ValueType | None:
    kind = type.WhichOneof("value")
    if kind != "tensor_type":
        return ValueType(kind.removesuffix("_type")) if kind else None
    tensor = type.tensor_type
    shape = tuple(dim.dim_value if dim.HasField("dim_value") else dim.dim_param or None for dim in tensor.shape.dim)
    return ValueType(_name(tensor.elem_type), shape if tensor.HasField("shape") else None)


def byte_size(tensor: pb.TensorProto) -> int:
    name = _NAMES.get(tensor.data_type, "")
    width = re.search(r"\d+", name)
    if not width and name not in _BITS:
        raise ValueError("it has no length, and its element type has no fixed size")
    return (prod(tensor.dims) * (int(width[0]) if width else _BITS[name]) + 7) // 8


def _name(element: int) -> str:
    return _NAMES.get(element, f"type{element}")
