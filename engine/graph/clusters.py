"""The clusters that a graph's ops have been assigned to, for a frontend to make real."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from irlog.graph.columns import NONE, Column, Lists, ids


@dataclass(frozen=True, eq=False)
class Clusters:
    names: list[str]
    of_op: Column
    """Each op's cluster, as an index into `names`, or NONE."""
    unit: Column
    """The first op of each op's cluster, or the op itself."""
    edges: Column
    """Rows (earlier, later): the order that must hold between units. It has no cycle."""

    def name_of(self, op: int) -> str | None:
        return None if self.of_op[op] == NONE else self.names[int(self.of_op[op])]

    @cached_property
    def members(self) -> Lists:
        """The ops of each cluster, in program order."""
        grouped = self.of_op != NONE
        return Lists.of_pairs(len(self.names), self.of_op[grouped], ids(len(grouped))[grouped])

    @cached_property
    def position(self) -> Column:
        """A sort key for the ops of a block. Sorted by it, they can run, and each cluster's are adjacent."""
        import rustworkx

        waits: rustworkx.PyDiGraph[int, None] = rustworkx.PyDiGraph()
        waits.add_nodes_from(range(len(self.unit)))
        waits.add_edges_from_no_data(list(zip(*self.edges.T.tolist())))
        rank = np.argsort(rustworkx.lexicographical_topological_sort(waits, key="{:010}".format))
        return np.argsort(np.argsort(rank[self.unit], kind="stable"))
