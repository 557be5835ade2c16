"""Where values are used, and whether their definitions reach those places."""

import numpy as np

from irlog.graph.columns import NONE, Column, Lists, distinct_rows, flags
from irlog.graph.model import Graph


class Uses:
    """Every use of a value by an op or by a block's yield, as parallel columns."""

    def __init__(self, graph: Graph) -> None:
        outline, dominance = graph.outline, graph.outline.dominance
        yields = outline.yields.where(graph.block_alive[outline.yields.owners])
        readers = graph.operands.owners[graph.reads]
        self.operand = np.flatnonzero(graph.reads)
        """The first uses are operands; these are their places in `graph.operands.items`."""
        self.value = np.concatenate([graph.operands.items[graph.reads], yields.items])
        incoming = graph.incoming[graph.reads]
        at_end = incoming != NONE
        self.block = np.concatenate([np.where(at_end, incoming, outline.op_block[readers]), yields.owners])
        ranks = np.where(at_end, dominance.block_close[incoming], dominance.op_rank[readers])
        rank = np.concatenate([ranks, dominance.block_close[yields.owners]])

        home = homes(graph)[self.value]
        producer = graph.producer[self.value]
        defined = np.where(producer == NONE, NONE, np.append(dominance.op_end, NONE)[producer])
        function = outline.block_function[self.block]
        key = np.int64(outline.count("value"))
        inside = (dominance.block_open[home] <= rank) & (rank <= dominance.block_limit[home])
        own_incast = np.zeros_like(inside)  # It may have other definitions, in other functions too.
        incasts = outline.incasts.owners * key + outline.incasts.items
        own_incast[~inside] = np.isin(function[~inside] * key + self.value[~inside], incasts)

        self.foreign = (outline.block_function[home] != function) & ~own_incast
        """The value belongs to another function."""
        self.at_top_level = outline.block_owner[home] == NONE
        """The value is defined outside any op."""
        self.in_scope = own_incast | inside | (~dominance.reachable[self.block] & ~self.foreign)
        """The block that defines the value dominates the use, or holds it."""
        self.in_order = (defined < rank) | ~dominance.reachable[self.block]


def homes(graph: Graph) -> Column:
    """A block that defines each value. An incast is at home in its function's entry."""
    outline = graph.outline
    home = np.zeros(outline.count("value"), dtype=np.int32)
    home[outline.incasts.items] = outline.function_entry[outline.incasts.owners]
    home[outline.arguments.items] = outline.arguments.owners
    home[graph.results.items[graph.writes]] = outline.op_block[graph.results.owners[graph.writes]]
    return home


def captures(graph: Graph) -> Lists:
    """For each op, the values that must be there before it runs: its operands, and what its regions capture."""
    outline, home = graph.outline, homes(graph)
    direct = graph.reads & (graph.incoming == NONE)
    ops, values = graph.operands.owners[direct], graph.operands.items[direct]
    yields = outline.yields.where(graph.block_alive[outline.yields.owners])
    found = [np.stack([ops, values], axis=1)]
    blocks, values = np.concatenate([outline.op_block[ops], yields.owners]), np.concatenate([values, yields.items])
    while (nested := outline.block_owner[blocks] != NONE).any():
        owners, values, blocks = outline.block_owner[blocks[nested]], values[nested], blocks[nested]
        outside = (outline.block_region[home[values]] != outline.block_region[blocks]) & (
            graph.producer[values] != owners
        )
        found.append(distinct_rows(np.stack([owners[outside], values[outside]], axis=1)))
        blocks, values = outline.op_block[found[-1][:, 0]], found[-1][:, 1]
    pairs = np.concatenate(found)
    return Lists.of_pairs(len(graph.alive), pairs[:, 0], pairs[:, 1])


def unsettled(graph: Graph) -> Column:
    """The values that act as variables: defined more than once, or used where their definition may not reach."""
    outline, outcasts = graph.outline, graph.outline.outcasts.items
    found = graph.definitions > 1
    if outline.count("block") > outline.count("function"):
        uses = Uses(graph)
        stray = ~uses.in_scope & ~(uses.foreign & uses.at_top_level)
        escaping = outline.block_owner[homes(graph)[outcasts]] != NONE
        found |= flags(len(found), uses.value[stray], outcasts[escaping])
    return np.flatnonzero(found)
