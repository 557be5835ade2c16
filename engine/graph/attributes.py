"""What ops and values carry: attributes, effects and types, and their bit-for-bit equality."""

import struct
from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

Attributes: TypeAlias = Mapping[str, object]

EFFECTS = ("none", "read", "write")
NAMED_OUTSIDE: Attributes = {"dont_touch": "named_outside"}
"""For an op that another part of its file refers to by name. `common/anchoring.lp` keeps all plans from removing it."""


class ValueType(NamedTuple):
    """`name` is the element type of a tensor. A dimension is a size, a symbol, or None if unknown."""

    name: str
    shape: tuple[int | str | None, ...] | None = None


class Blob(ABC):
    """An attribute too large to write out, such as a tensor. Its hash and equality are by content."""

    @property
    @abstractmethod
    def type(self) -> ValueType: ...

    @abstractmethod
    def items(self) -> Sequence[object]:
        """The elements if they are few and plain, else nothing."""


def single_precision(number: float) -> float:
    """The shortest decimal for a 32-bit float, so that 0.1 reads as it was written."""
    return float(str(np.float32(number)))


def fingerprint(value: object) -> Hashable:
    """A key that two attributes share only if they are equal in type and in every bit."""
    if isinstance(value, str) or type(value) is int:
        return value
    if isinstance(value, dict):
        entries = [entry if type(entry[1]) is str else (entry[0], fingerprint(entry[1])) for entry in value.items()]
        return dict, frozenset(entries)
    if isinstance(value, list | tuple):
        return list, *map(fingerprint, value)
    if isinstance(value, float):
        return float, struct.pack("d", value)
    if value is True or value is False:
        return bool, value
    return type(value), value if isinstance(value, Hashable) else id(value)
