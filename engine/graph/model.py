"""The graph: functions hold blocks, blocks hold ops, ops hold regions of blocks.

Entities are dense integers in program order, so the ops nested in an op follow it directly. An edit never
renumbers: it makes a new `Graph` over the same `Outline`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Protocol

import numpy as np
from xxhash import xxh3_128

from irlog.graph.attributes import Attributes, ValueType
from irlog.graph.clusters import Clusters
from irlog.graph.columns import NONE, Column, Lists, distinct, flags, ids
from irlog.graph.dominance import Dominance
from irlog.graph.views import Function, Op


class Origin(Protocol):
    """The IR's own object, which a frontend keeps so that what irlog does not model survives."""

    @property
    def suffixes(self) -> Sequence[str]:
        """The endings of the files that it writes."""

    @property
    def records(self) -> Sequence[str]:
        """Which of `annotations` and `clusters` it can write."""

    def rewrite(self, graph: Graph) -> object:
        """A copy of the object with the graph's edits."""

    def save(self, graph: Graph, path: Path) -> None: ...


@dataclass(frozen=True, eq=False)
class Outline:
    """All of a graph that edits leave alone."""

    dialect: str | Path
    """The name of a shipped dialect, or the path of a dialect file."""
    names: Mapping[str, list[str]]
    """By sort: op, value, block and function."""

    kinds: list[str]
    op_kind: Column
    op_effect: Column
    op_block: Column
    op_attrs: Mapping[int, Attributes]
    op_counted: Column
    """False for what the IR does not count as an op, such as an ONNX initializer."""
    op_callee: Mapping[int, int]
    op_incoming: Lists
    """For a phi, the block at whose end each operand is read. Empty for any other op."""

    region_owner: Column
    """The op that holds each region, or NONE for a function's body."""
    block_region: Column
    block_function: Column
    block_attrs: Mapping[int, Attributes]
    block_span: Column
    """Where each block opens and closes, on a scale that gives each op and each block boundary one step."""
    successors: Lists
    arguments: Lists
    yields: Lists

    incasts: Lists
    outcasts: Lists

    read_types: Callable[[], Mapping[int, ValueType]]
    types_are_hints: bool
    """True where an op's result types follow from its operands, and the IR records only some of them."""

    def count(self, sort: str) -> int:
        return len(self.names[sort])

    @cached_property
    def types(self) -> Mapping[int, ValueType]:
        return self.read_types()

    @cached_property
    def block_owner(self) -> Column:
        return self.region_owner.take(self.block_region)

    @cached_property
    def region_blocks(self) -> Lists:
        return Lists.of_pairs(len(self.region_owner), self.block_region, ids(self.count("block")))

    @cached_property
    def op_regions(self) -> Lists:
        nested = self.region_owner != NONE
        return Lists.of_pairs(self.count("op"), self.region_owner[nested], ids(len(nested))[nested])

    @cached_property
    def block_ops(self) -> Lists:
        return Lists.of_pairs(self.count("block"), self.op_block, ids(self.count("op")))

    @cached_property
    def block_entry(self) -> Column:
        """The first block of each block's region."""
        return self.region_blocks.items.take(self.region_blocks.starts[self.block_region])

    @cached_property
    def function_entry(self) -> Column:
        return np.searchsorted(self.block_function, np.arange(self.count("function")))

    @cached_property
    def op_owner(self) -> Column:
        """The op that each op is directly nested in, or NONE."""
        return self.block_owner.take(self.op_block)

    @cached_property
    def dominance(self) -> Dominance:
        return Dominance(self)


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """A program in any IR. It never changes: passes return a new one."""

    outline: Outline
    alive: Column
    operands: Lists
    results: Lists
    after: Lists
    replaced_by: Column
    """For each value, the one that edits have put in its place, or itself."""
    merged_into: Column
    """The same for each op."""
    groups: Column
    """While a pass gathers ops: the first op of each op's group."""
    annotations: Mapping[tuple[int, str], Sequence[object]]
    """Lists that are recorded on values, by value and key."""
    clusters: Clusters | None = None
    origin: Origin | None = None

    def __repr__(self) -> str:
        return f"<Graph of {self.op_count} {self.outline.dialect} ops>"

    @property
    def op_count(self) -> int:
        return int(np.count_nonzero(self.alive & self.outline.op_counted))

    @property
    def functions(self) -> list[Function]:
        return [Function(self, function) for function in range(self.outline.count("function"))]

    @cached_property
    def ops(self) -> Mapping[str, Op]:
        """Every op by name, nested ones included, in program order."""
        names = self.outline.names["op"]
        return {names[op]: Op(self, op) for op in np.flatnonzero(self.alive).tolist()}

    def annotations_by_name(self) -> dict[str, dict[str, list[object]]]:
        found: dict[str, dict[str, list[object]]] = {}
        for (value, key), items in self.annotations.items():
            if self.definitions[self.replaced_by[value]]:
                name = self.outline.names["value"][int(self.replaced_by[value])]
                found.setdefault(name, {}).setdefault(key, []).extend(items)
        return found

    @cached_property
    def block_alive(self) -> Column:
        return np.append(self.alive, True).take(self.outline.block_owner)

    @cached_property
    def reads(self) -> Column:
        """A mask over `operands.items`: those that are present, and belong to an op that is."""
        return self._present(self.operands)

    @cached_property
    def incoming(self) -> Column:
        """For each of `operands.items`: the block that a phi takes it from, or NONE."""
        phis, incoming = self.outline.op_incoming, np.full(len(self.operands.items), NONE, dtype=np.int32)
        incoming[self.operands.starts[phis.owners] + phis.indexes] = phis.items
        return incoming

    @cached_property
    def writes(self) -> Column:
        """The same for `results.items`."""
        return self._present(self.results)

    def _present(self, lists: Lists) -> Column:
        present: Column = (lists.items != NONE) & self.alive[lists.owners]
        return present

    @cached_property
    def definitions(self) -> Column:
        """How many times each value is defined. Being an incast counts once, in however many functions."""
        outline, values = self.outline, self.outline.count("value")
        arguments = outline.arguments.items[self.block_alive[outline.arguments.owners]]
        defined = np.bincount(np.concatenate([self.results.items[self.writes], arguments]), minlength=values)
        return np.add(defined, flags(values, outline.incasts.items))

    @cached_property
    def producer(self) -> Column:
        """An op that produces each value, or NONE."""
        producer = np.full(self.outline.count("value"), NONE, dtype=np.int32)
        producer[self.results.items[self.writes]] = self.results.owners[self.writes]
        return producer

    @cached_property
    def exported(self) -> Column:
        """The outcasts, and the values that blocks yield. Their names are fixed."""
        yields = self.outline.yields
        return distinct(np.concatenate([self.outline.outcasts.items, yields.items[self.block_alive[yields.owners]]]))

    @cached_property
    def state(self) -> bytes:
        """A hash that tells apart the graphs over one outline."""
        state = xxh3_128(repr(self.annotations).encode())
        operands = self.operands.items[self.reads]
        for part in self.alive, operands, self.results.items, self.after.lengths, self.after.items, self.groups:
            state.update(part.astype(np.int32).tobytes())
        return state.digest()
