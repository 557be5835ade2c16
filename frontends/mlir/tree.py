"""A module as a plain tree, which is the same whether it came from a file or from xDSL's objects."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from irlog.graph.attributes import Attributes, ValueType

MODULE = "builtin.module"
CLUSTER = "irlog.cluster"
"""The discardable attribute that names an op's cluster."""

Splice = tuple[int, int, str]
"""From where to where in a file, and the new text."""


@dataclass(slots=True, eq=False)
class Value:
    name: str
    """As a use spells it: `%x`, or `%x#1` for one of a group."""
    type: ValueType
    at: int = -1
    """Where a file defines it."""
    shadowed: bool = False
    """Whether a region in its scope defines the name again."""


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
    respelled: Callable[[list[str], str], Splice] | None = None
    """Where the syntax has no dictionary: puts the op in the generic form, given its operands and a dictionary."""


def blocks_of(op: Op) -> Iterator[Block]:
    return (block for region in op.regions for block in region)
