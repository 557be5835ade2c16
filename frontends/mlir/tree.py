"""A module as a plain tree, which is the same whether it came from a file or from xDSL's objects."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from irlog.graph.attributes import Attributes, ValueType

MODULE = "builtin.module"
CLUSTER = "irlog.cluster"
"""The discardable attribute that names an op's cluster."""


@dataclass(slots=True, eq=False)
class Value:
    name: str
    """As a use spells it: `%x`, or `%x#1` for one of a group."""
    type: ValueType
    at: int = -1
    """Where a file defines it."""
    ambiguous_until: int = 0
    """Before this position, a region in its scope may use the name for another value."""


@dataclass(slots=True, eq=False)
class Op:
    kind: str
    attrs: Attributes
    operands: list[Value] = field(default_factory=list)
    results: Sequence[Value] = ()
    regions: Sequence[list[Block]] = ()
    successors: Sequence[Block] = ()
    place: Place | None = None
    """None unless a file spells the op out."""


@dataclass(slots=True, eq=False)
class Block:
    name: str | None = None
    arguments: Sequence[Value] = ()
    ops: list[Op] = field(default_factory=list)


@dataclass(slots=True)
class Place:
    """Where an op stands in its file."""

    start: int
    end: int
    operands: list[int]
    dictionary: int | None
    """Where its attribute dictionary is, or could go."""
    keyword: bool = False
    """Whether that dictionary comes after the word `attributes`."""
    generic: GenericForm | None = None
    """Only where the syntax has no place for a dictionary."""


class GenericForm(NamedTuple):
    """A stretch of custom syntax, and what makes its generic form from operands and a further attribute."""

    start: int
    end: int
    spelled: Callable[[list[str], str], str]


def blocks_of(op: Op) -> Iterator[Block]:
    return (block for region in op.regions for block in region)
