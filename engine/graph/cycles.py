"""Which ops wait for which, and the cycles among them."""

import numpy as np

from irlog.graph.columns import NONE, Column, distinct
from irlog.graph.model import Graph


def data_edges(graph: Graph, phis: bool = False) -> tuple[Column, Column]:
    """Edges (earlier, later) from a producer to each op that reads its value, or that it is yielded to."""
    outline = graph.outline
    yields = outline.yields.where(graph.block_alive[outline.yields.owners])
    direct = graph.reads & (phis | (graph.incoming == NONE))  # A phi does not wait for the next trip round a loop.
    producers = graph.producer[np.concatenate([graph.operands.items[direct], yields.items])]
    readers = np.concatenate([graph.operands.owners[direct], outline.block_owner[yields.owners]])
    return producers[producers != NONE], readers[producers != NONE]


def cycles(graph: Graph) -> tuple[Column, Column]:
    """The number of the cycle that each op is on (or NONE), and ops such that every cycle holds one."""
    outline = graph.outline
    nested = np.flatnonzero(graph.alive & (outline.op_owner != NONE))
    producers, readers = data_edges(graph)
    earlier = np.concatenate([producers, graph.after.items, nested])
    later = np.concatenate([readers, graph.after.owners, outline.op_owner[nested]])
    end = outline.dominance.op_end
    backward = end[earlier] >= end[later]
    if not backward.any():
        return np.full(len(graph.alive), NONE, dtype=np.int32), later[:0]
    cycle = cycle_numbers(len(graph.alive), earlier, later)
    return cycle, distinct(later[backward & (cycle[later] != NONE) & (cycle[earlier] == cycle[later])])


def cycle_numbers(count: int, earlier: Column, later: Column) -> Column:
    """For each node, a number that it shares with those on a cycle with it; or NONE."""
    import rustworkx

    waits: rustworkx.PyDiGraph[None, None] = rustworkx.PyDiGraph()
    waits.extend_from_edge_list(list(zip(earlier.tolist(), later.tolist())))
    cycle = np.full(count, NONE, dtype=np.int32)
    loops = earlier[earlier == later]
    cycle[loops] = loops
    for component in rustworkx.strongly_connected_components(waits):
        if len(component) > 1:
            cycle[component] = component[0]
    return cycle
