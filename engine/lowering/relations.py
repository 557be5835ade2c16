"""Lowering: the relations of `rules/schema.lp`, built from a graph when a program asks for them."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, cached_property, partial

import numpy as np

from irlog.facts.entities import SORTS, Entities
from irlog.facts.plain import term_of
from irlog.facts.tables import Facts
from irlog.facts.terms import Ground, Symbol, Terms
from irlog.graph.attributes import EFFECTS
from irlog.graph.columns import NONE, Column, Lists, column, distinct_rows, ids
from irlog.graph.cycles import cycles
from irlog.graph.depth_first import depth_first
from irlog.graph.model import Graph
from irlog.graph.uses import captures, unsettled
from irlog.lowering import statements
from irlog.lowering.attributes import AttributeFacts, encoded
from irlog.program.link import Program

Columns = Sequence[Column]


class Lowering:
    """Lowers a graph and the graphs that edits make of it. What edits cannot change is built once."""

    def __init__(self, graph: Graph) -> None:
        self.terms = Terms()
        self.entities = Entities(graph.outline)
        self._first = graph
        self._outline = graph.outline
        self._kept: dict[object, Columns] = {}

    def facts(self, graph: Graph, program: Program) -> Facts:
        builders = self._changing(graph)
        present = {"op": graph.alive, "value": graph.definitions > 0, "block": graph.block_alive}
        present = {sort: mask for sort, mask in present.items() if not mask.all()}
        tables = {}
        for predicate, fixed in program.demand.items():
            if predicate.name in builders:
                columns = builders[predicate.name]()
            else:
                columns = self._unchanging(predicate.name, fixed.get(1))
            table = np.empty((len(columns[0]), len(columns)), dtype=np.int32)
            keep = []
            for index, (cells, sort) in enumerate(zip(columns, program.declarations[predicate].sorts, strict=True)):
                np.add(cells, self.entities.first.get(sort, 0), out=table[:, index], casting="unsafe")
                if sort in present:
                    keep.append(present[sort][cells])
            tables[predicate] = table[np.logical_and.reduce(keep)] if keep else table
        return Facts(tables, self.terms)

    def _changing(self, graph: Graph) -> dict[str, Callable[[], Columns]]:
        ops, parts = ids(len(graph.alive)), statements.Statements(graph)
        uses, waits = cache(lambda: captures(graph)), cache(lambda: statements.waits(graph))
        in_blocks = cache(lambda: graph.outline.block_ops.where(graph.alive[graph.outline.block_ops.items]))
        return {
            "operand": lambda: _numbered(graph.operands),
            "result": lambda: _numbered(graph.results),
            "op_after": lambda: _distinct(graph.after.owners, graph.after.items),
            "op_signature": lambda: (
                ops,
                parts.signatures(self._heads, self._block_attrs.set_ids(graph.outline.count("block"))),
                parts.inputs.lengths + parts.parts.lengths,
            ),
            "op_input": lambda: _numbered(parts.inputs),
            "op_part": lambda: (
                parts.parts.owners,
                parts.inputs.lengths[parts.parts.owners] + parts.parts.indexes,
                parts.parts.items,
            ),
            "argument_place": lambda: (graph.outline.arguments.items, statements.argument_places(graph)),
            "op_use": lambda: _numbered(uses()),
            "op_wait": lambda: (waits().owners, uses().lengths[waits().owners] + waits().indexes, waits().items),
            "op_width": lambda: (ops, uses().lengths + waits().lengths),
            "op_position": lambda: (in_blocks().items, in_blocks().owners, in_blocks().indexes),
            "block_length": lambda: (ids(len(in_blocks().lengths)), in_blocks().lengths),
            "op_group": lambda: (ops, graph.groups),
            "value_annotation": lambda: self._rows(
                3,
                (
                    (int(graph.replaced_by[value]), key, item)
                    for (value, key), items in graph.annotations.items()
                    for item in items
                ),
            ),
            "unsettled_value": lambda: (unsettled(graph),),
            "closes_cycle": lambda: (cycles(graph)[1],),
        }

    def _unchanging(self, name: str, wanted: Collection[Ground] | None) -> Columns:
        """`wanted` holds the only values that the program asks for in the second column."""
        outline = self._outline
        ops, blocks = ids(outline.count("op")), ids(outline.count("block"))
        builders: dict[str, Callable[[], Columns]] = {
            "op": lambda: (ops,),
            "kind": lambda: self._labels(outline.op_kind, map(term_of, outline.kinds), wanted),
            "op_effect": lambda: self._labels(outline.op_effect, map(Symbol, EFFECTS), wanted),
            "op_arity": lambda: (ops, self._first.operands.lengths, self._first.results.lengths),
            "attr": lambda: self._op_attrs.contents(wanted),
            "attr_item": lambda: self._op_attrs.items(wanted),
            "attr_id": lambda: self._op_attrs.content_ids(wanted),
            "op_incoming": lambda: _numbered(outline.op_incoming),
            "op_region_count": lambda: (ops, outline.op_regions.lengths),
            "region_block": lambda: statements.region_blocks(outline),
            "value_type_id": lambda: (ids(outline.count("value")), statements.type_ids(outline)[:-1]),
            "depth_first": lambda: depth_first(outline),
            "dominator_interval": lambda: (blocks, outline.dominance.block_open, outline.dominance.block_limit),
            "op_callee": lambda: (column(list(outline.op_callee)), column(list(outline.op_callee.values()))),
            "op_block": lambda: (ops, outline.op_block),
            "op_owner": lambda: _where_present(ops, outline.op_owner),
            "op_function": lambda: (ops, outline.block_function[outline.op_block]),
            "incast": lambda: _distinct(outline.incasts.items),
            "outcast": lambda: _distinct(outline.outcasts.items),
            "function_incast": lambda: _numbered(outline.incasts),
            "function_outcast": lambda: _numbered(outline.outcasts),
            "function_entry": lambda: (ids(outline.count("function")), outline.function_entry),
            "edge": lambda: _distinct(outline.successors.owners, outline.successors.items),
            "block_successor": lambda: _numbered(outline.successors),
            "block_function": lambda: (blocks, outline.block_function),
            "block_entry": lambda: (blocks, outline.block_entry),
            "block_owner": lambda: _where_present(blocks, outline.block_owner),
            "block_argument": lambda: _numbered(outline.arguments),
            "block_yield": lambda: _numbered(outline.yields),
            "block_attr": lambda: self._block_attrs.contents(wanted),
            "value_type": lambda: self._rows(2, ((value, type.name) for value, type in outline.types.items())),
            "value_rank": lambda: self._rows(2, ((value, len(shape)) for value, shape in self._shapes())),
            "value_dim": lambda: self._rows(
                3, ((value, *dim) for value, shape in self._shapes() for dim in enumerate(shape))
            ),
            "dominator_place": lambda: (
                ops,
                outline.dominance.path[outline.op_block],
                outline.dominance.op_rank,
            ),
            "dominator_fork": lambda: outline.dominance.forks,
            **{f"{sort}_name": partial(self._names, sort, wanted) for sort in SORTS},
        }
        key = name, None if wanted is None else frozenset(wanted)
        if key not in self._kept:
            self._kept[key] = builders[name]()
        return self._kept[key]

    @cached_property
    def _heads(self) -> Column:
        return statements.heads(self._first, self._op_attrs.set_ids(self._outline.count("op")))

    @cached_property
    def _op_attrs(self) -> AttributeFacts:
        return AttributeFacts(self._outline.op_attrs, self.terms)

    @cached_property
    def _block_attrs(self) -> AttributeFacts:
        return AttributeFacts(self._outline.block_attrs, self.terms)

    def _labels(self, chosen: Column, labels: Iterable[Ground], wanted: Collection[Ground] | None) -> Columns:
        """Each entity with the label that it has chosen."""
        labels = list(labels)
        keep = np.array([wanted is None or label in wanted for label in labels], dtype=bool)
        cells = self.terms.encode_all(label if kept else 0 for label, kept in zip(labels, keep.tolist()))
        entities = np.flatnonzero(keep[chosen])
        return entities, cells[chosen[entities]]

    def _names(self, sort: str, wanted: Collection[Ground] | None) -> Columns:
        names = self._outline.names[sort]
        return self._labels(ids(len(names)), map(term_of, names), wanted)

    def _shapes(self) -> list[tuple[int, Sequence[object]]]:
        return [(value, type.shape) for value, type in self._outline.types.items() if type.shape is not None]

    def _rows(self, arity: int, rows: Iterable[Sequence[object]]) -> Columns:
        return list(encoded(self.terms, arity, rows).T)


def _numbered(lists: Lists) -> Columns:
    return _where_present(lists.owners, lists.indexes, lists.items)


def _where_present(*columns: Column) -> Columns:
    present = columns[-1] != NONE
    return columns if present.all() else [cells[present] for cells in columns]


def _distinct(*columns: Column) -> Columns:
    return list(distinct_rows(np.stack(columns, axis=1)).T)
