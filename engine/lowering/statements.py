"""An op as a statement: an id for all that is fixed about it, and a numbered list of what it depends on.

Rules compare ops by folding over that list, so they never see an attribute's bits.
"""

from functools import cached_property

import numpy as np

from irlog.graph.columns import NONE, Column, Lists, column, distinct_rows, ids
from irlog.graph.model import Graph, Outline
from irlog.lowering.interning import intern, intern_lists, intern_rows


def heads(graph: Graph, attrs: Column) -> Column:
    """An id for each op's kind, attributes, result types, and which operands and results it has."""
    outline = graph.outline
    callees = np.full_like(attrs, NONE)
    callees[list(outline.op_callee)] = list(outline.op_callee.values())
    lists = [
        outline.op_incoming.holding(outline.op_incoming.items + 2),
        graph.operands.holding(column(graph.operands.items != NONE)),
        graph.results.holding(type_ids(outline)[graph.results.items]),
    ]
    return intern_rows([outline.op_kind, attrs, callees, *map(intern_lists, lists)])


def type_ids(outline: Outline) -> Column:
    """An id for each value's type: 1 if it has none that counts. The last entry, 0, is for NONE."""
    types = np.append(np.ones(outline.count("value"), dtype=np.int32), 0)
    if not outline.types_are_hints:
        types[list(outline.types)] = 2 + intern(outline.types.values())
    return types


class Statements:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    @cached_property
    def inputs(self) -> Lists:
        """For each op: its present operands, then what its blocks yield."""
        graph, outline = self._graph, self._graph.outline
        return Lists.of_pairs(
            outline.count("op"),
            np.concatenate([graph.operands.owners[graph.reads], outline.block_owner[outline.yields.owners]]),
            np.concatenate([graph.operands.items[graph.reads], outline.yields.items]),
        )

    @cached_property
    def parts(self) -> Lists:
        """For each op: the ops that it comes after, then those directly inside it."""
        graph, outline = self._graph, self._graph.outline
        nested = ids(len(graph.alive))[graph.alive & (outline.op_owner != NONE)]
        after = waits(graph)
        return Lists.of_pairs(
            outline.count("op"),
            np.concatenate([after.owners, outline.op_owner[nested]]),
            np.concatenate([after.items, nested]),
        )

    def signatures(self, head: Column, block_attrs: Column) -> Column:
        """The heads, with those of ops that hold regions told apart by how the regions are laid out."""
        graph, outline = self._graph, self._graph.outline
        owners = np.flatnonzero(outline.op_regions.lengths)
        if not len(owners):
            return head
        blocks = intern_rows(
            [
                np.bincount(outline.op_block[graph.alive], minlength=outline.count("block")),
                outline.yields.lengths,
                intern_lists(outline.arguments.holding(type_ids(outline)[outline.arguments.items])),
                intern_lists(outline.successors.holding(_positions(outline)[outline.successors.items])),
                block_attrs,
            ]
        )
        regions = intern_lists(outline.region_blocks.holding(blocks[outline.region_blocks.items]))
        layouts = intern_lists(outline.op_regions.holding(regions[outline.op_regions.items]))
        signatures = head.copy()
        signatures[owners] = len(head) + intern_rows([head[owners], layouts[owners]])
        return signatures


def waits(graph: Graph) -> Lists:
    """The `after` lists, in order and without repeats."""
    later, earlier = distinct_rows(np.stack([graph.after.owners, graph.after.items], axis=1)).T
    return Lists.of_pairs(len(graph.alive), later, earlier)


def region_blocks(outline: Outline) -> tuple[Column, Column, Column, Column]:
    """Each nested block's owner, the index of its region there, its position in that, and itself."""
    blocks = np.flatnonzero(outline.block_owner != NONE)
    regions = _region_indexes(outline)[outline.block_region[blocks]]
    return outline.block_owner[blocks], regions, _positions(outline)[blocks], blocks


def _region_indexes(outline: Outline) -> Column:
    indexes = np.zeros(len(outline.region_owner), dtype=np.int32)
    indexes[outline.op_regions.items] = outline.op_regions.indexes
    return indexes


def _positions(outline: Outline) -> Column:
    """Each block's position in its region."""
    positions = np.empty(outline.count("block"), dtype=np.int32)
    positions[outline.region_blocks.items] = outline.region_blocks.indexes
    return positions


def argument_places(graph: Graph) -> Column:
    """An id for the place of each of `outline.arguments.items`.

    Two arguments in scope at once never share an id, and those of equal regions do. The id says how deeply
    regions nest below the argument's own, which grows strictly outward and is the same wherever an op stands.
    """
    outline, arguments = graph.outline, graph.outline.arguments
    heights = [0] * len(outline.region_owner)
    for region in np.flatnonzero(outline.region_owner != NONE)[::-1].tolist():
        if graph.alive[outline.region_owner[region]]:
            outer = outline.block_region[outline.op_block[outline.region_owner[region]]]
            heights[outer] = max(heights[outer], heights[region] + 1)
    regions = outline.block_region[arguments.owners]
    places = [column(heights)[regions], _region_indexes(outline)[regions], _positions(outline)[arguments.owners]]
    return intern_rows([*places, arguments.indexes])
