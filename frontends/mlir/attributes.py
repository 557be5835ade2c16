"""xDSL's attributes and types as plain values, which rules can read and which are equal only if the originals are."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from xdsl.dialects import builtin
from xdsl.ir import Attribute

from irlog.graph.attributes import Attributes, Blob, ValueType

FEW_ELEMENTS = 64
TYPE_SUFFIX = ":type"
_IMPLIED_TYPES = ("string", "i1", "i64", "f64", "elements")
_text: Callable[[Attribute], str] = lru_cache(str)


@dataclass(frozen=True)
class Elements(Blob):
    """A constant tensor or vector."""

    container: ValueType
    content: Hashable = field(repr=False)
    dense: builtin.DenseIntOrFPElementsAttr | None = field(default=None, compare=False, repr=False)

    @property
    def type(self) -> ValueType:
        return self.container

    def items(self) -> Sequence[object]:
        if self.dense is None or len(self.dense) > FEW_ELEMENTS:
            return ()
        return self.dense.get_values()


def value_type(type: Attribute) -> ValueType:
    """A plain tensor goes by its element type. Any other type goes by all its text, so no two share a name."""
    if not isinstance(type, builtin.TensorType | builtin.MemRefType | builtin.VectorType):
        return ValueType(str(type))
    shape = tuple(None if size == builtin.DYNAMIC_INDEX else size for size in type.get_shape())
    is_plain = isinstance(type, builtin.TensorType) and isinstance(type.encoding, builtin.NoneAttr)
    return ValueType(str(type.element_type if is_plain else type), shape)


def plain_attributes(properties: Mapping[str, Attribute], attributes: Mapping[str, Attribute]) -> Attributes:
    """`value = 1 : i32` becomes two entries: `value` is 1, and `value:type` is "i32"."""
    others = {f"{name}:discardable" if name in properties else name: each for name, each in attributes.items()}
    found = {}
    for name, attribute in {**properties, **others}.items():
        found[name], type = _plain(attribute)
        if type not in _IMPLIED_TYPES:
            found[name + TYPE_SUFFIX] = type
    return found


def _plain(attribute: Attribute) -> tuple[object, object]:
    """The value, and what else there is to know about it."""
    match attribute:
        case builtin.StringAttr():
            return attribute.data, "string"
        case builtin.BytesAttr():
            return attribute.data, "string"
        case builtin.UnitAttr():
            return True, "unit"
        case builtin.IntegerAttr():
            type = _text(attribute.type)
            return bool(attribute.value.data) if type == "i1" else attribute.value.data, type
        case builtin.FloatAttr():
            return attribute.value.data, _text(attribute.type)
        case builtin.DenseArrayBase():
            return list(attribute.get_values()), f"array<{_text(attribute.elt_type)}>"
        case builtin.ArrayAttr():
            items = [_plain(item) for item in attribute.data]
            return [value for value, _ in items], [type for _, type in items]
        case builtin.DictionaryAttr():
            return plain_attributes(attribute.data, {}), "dictionary"
        case builtin.DenseIntOrFPElementsAttr():
            return Elements(value_type(attribute.type), attribute.data.data, attribute), "elements"
        case builtin.DenseResourceAttr():
            return Elements(value_type(attribute.type), attribute.resource_handle.data), "elements"
        case _:
            return str(attribute), "attribute"
