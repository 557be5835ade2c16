"""Which places in a graph dominate which, as intervals of one numbering.

Ops and block boundaries are ranked in preorder of the dominator tree, with an op's regions directly after
it. A definition then reaches just the ranks from its own up to the limit of its block.
"""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from irlog.graph.columns import NONE, Column, column, ids

if TYPE_CHECKING:
    from irlog.graph.model import Outline


class Dominance:
    op_rank: Column
    op_end: Column
    """The last rank inside each op's regions, or its own."""
    block_open: Column
    block_close: Column
    block_limit: Column
    """The last rank that each block dominates."""
    parent: Column
    """Each block's immediate dominator in its own region, or NONE."""
    reachable: Column
    """Whether control can get to each block from the entry of its function."""
    path: Column
    """The dominator tree is cut into heavy paths, each named by its top block. Few lie above any block."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self.parent = _immediate_dominators(outline)
        opens, closes = outline.block_span.T
        shift, self.path, dominated = _walk(outline, self.parent.tolist(), (closes - opens + 1).tolist())
        self.block_open, self.block_close = opens + shift, closes + shift
        self.block_limit = self.block_open + dominated - 1

        boundaries = np.sort(outline.block_span, axis=None)
        ops = ids(outline.count("op"))
        passed = np.searchsorted(boundaries - ids(len(boundaries)), ops, side="right")
        self.op_rank = column(ops + passed + shift[outline.op_block])
        self.op_end = self.op_rank.copy()
        nested = outline.block_owner != NONE
        np.maximum.at(self.op_end, outline.block_owner[nested], self.block_close[nested])

        self.reachable = (self.parent != NONE) | (outline.block_entry == ids(len(nested)))
        for block in np.flatnonzero(nested).tolist():
            self.reachable[block] &= self.reachable[outline.op_block[outline.block_owner[block]]]

    @cached_property
    def forks(self) -> tuple[Column, Column, Column]:
        """Rows (path, other, limit): the ops of the other path ranked below the limit dominate all of the path."""
        outline = self._outline
        tops = np.flatnonzero((self.path == ids(len(self.path))) & self.reachable)
        branches = tops[self.parent[tops] != NONE]
        entries = tops[(self.parent[tops] == NONE) & (outline.block_owner[tops] != NONE)]
        owners = outline.block_owner[entries]
        return (
            np.concatenate([branches, entries]),
            self.path[np.concatenate([self.parent[branches], outline.op_block[owners]])],
            np.concatenate([self.block_close[self.parent[branches]], self.op_rank[owners]]),
        )


def _immediate_dominators(outline: Outline) -> Column:
    blocks, edges = outline.count("block"), outline.successors
    parent = np.full(blocks, NONE, dtype=np.int32)
    if len(edges.items):
        import rustworkx

        root = blocks
        flow: rustworkx.PyDiGraph[None, None] = rustworkx.PyDiGraph()
        flow.extend_from_edge_list([(root, entry) for entry in set(outline.block_entry.tolist())])
        flow.extend_from_edge_list(list(zip(edges.owners.tolist(), edges.items.tolist())))
        for block, dominator in rustworkx.immediate_dominators(flow, root).items():
            if dominator != root:
                parent[block] = dominator
    return parent


def _walk(outline: Outline, parent: list[int], size: list[int]) -> tuple[Column, Column, Column]:
    """For each block: how far preorder moves it, its heavy path, and how many ranks it dominates."""
    blocks = len(parent)
    children: dict[int, list[int]] = {}
    for block, dominator in enumerate(parent):
        children.setdefault(dominator, []).append(block)
    roots = children.pop(NONE, [])
    downward = list(roots)
    for block in downward:
        downward += children.get(block, ())
    dominated = list(size)
    for block in reversed(downward):
        if parent[block] != NONE:
            dominated[parent[block]] += dominated[block]

    # Each region keeps its stretch of ranks, and its blocks are laid out again within that.
    opens, entry = outline.block_span[:, 0].tolist(), outline.block_entry.tolist()
    start, path = list(opens), list(range(blocks))
    free = list(opens)
    for root in roots:
        start[root] = free[entry[root]]
        free[entry[root]] += dominated[root]
    for block in downward:
        if block in children:
            path[max(children[block], key=dominated.__getitem__)] = path[block]
            rank = start[block] + size[block]
            for child in children[block]:
                start[child], rank = rank, rank + dominated[child]

    shift = column(start) - column(opens)
    if shift.any():
        for block in np.flatnonzero(outline.block_owner != NONE).tolist():
            shift[block] += shift[outline.op_block[outline.block_owner[block]]]
    return shift, column(path), column(dominated)
