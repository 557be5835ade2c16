"""Contracting edges of an acyclic graph until none is left that would keep it acyclic.

Most edges go at once, by stages. The rest are tried one at a time, each with a search for another path.
"""

from collections.abc import Iterator
from enum import IntEnum
from math import inf, ulp

import numpy as np
import rustworkx

from irlog.graph.columns import Column, column, distinct, distinct_rows, ids


class Edge(IntEnum):
    """Of several edges between the same two groups, the greatest kind counts."""

    ORDER = 0
    WANTED = 1
    APART = 2


def contract(leader: Column, edges: Column) -> Column:
    """`leader` gives each node's group by its least node, and `edges` has rows (earlier, later, kind)."""
    while True:
        edges = quotient(leader, edges)
        if not (edges[:, 2] == Edge.WANTED).any():
            return leader
        nodes = distinct(edges[:, :2].ravel())
        number = np.zeros(len(leader), dtype=np.int32)
        number[nodes] = ids(len(nodes))
        graph = _Ordered(len(nodes), number[edges[:, 0]], number[edges[:, 1]], edges[:, 2])
        pairs = graph.within_stages() or graph.one_at_a_time()
        if not pairs:
            return leader
        joined = ids(len(leader))
        joined[nodes] = nodes[_least_connected(len(nodes), pairs)]
        leader = joined[leader]


def quotient(leader: Column, edges: Column) -> Column:
    """The edges between different groups, one for each pair."""
    between = np.stack([leader[edges[:, 0]], leader[edges[:, 1]], edges[:, 2]], axis=1)
    between = distinct_rows(between[between[:, 0] != between[:, 1]])
    last = np.append((between[1:, :2] != between[:-1, :2]).any(axis=1), True)
    return between.compress(last[: len(between)], axis=0)


def topological_positions(count: int, earlier: Column, later: Column) -> Column | None:
    """None if there is a cycle."""
    if (earlier < later).all():
        return ids(count)
    graph: rustworkx.PyDiGraph[None, None] = rustworkx.PyDiGraph()
    graph.add_nodes_from([None] * count)
    graph.add_edges_from_no_data(list(zip(earlier.tolist(), later.tolist())))
    try:
        return np.argsort(np.asarray(rustworkx.topological_sort(graph)))
    except rustworkx.DAGHasCycle:
        return None


def _least_connected(count: int, pairs: list[tuple[int, int]]) -> Column:
    graph: rustworkx.PyGraph[None, None] = rustworkx.PyGraph()
    graph.extend_from_edge_list(pairs)
    least = ids(count)
    for component in rustworkx.connected_components(graph):
        if len(component) > 1:
            least[list(component)] = min(component)
    return least


class _Ordered:
    """A graph with its edges sorted so that each comes after all those into its earlier end."""

    def __init__(self, count: int, earlier: Column, later: Column, kind: Column) -> None:
        position = topological_positions(count, earlier, later)
        assert position is not None
        order = np.argsort(position[later], kind="stable")
        self._count = count
        self._earlier, self._later, self._kind = earlier[order], later[order], kind[order]
        self._edges = list(zip(self._earlier.tolist(), self._later.tolist()))

    def within_stages(self) -> list[tuple[int, int]]:
        """A stage rises along every unwanted edge. So a path that leaves a stage never comes back to it."""
        stage = self._levels((self._kind != Edge.WANTED).tolist())
        return [self._edges[edge] for edge in np.flatnonzero(stage[self._earlier] == stage[self._later]).tolist()]

    def one_at_a_time(self) -> list[tuple[int, int]]:
        level = self._levels([True] * len(self._edges))
        untried = np.flatnonzero((self._kind == Edge.WANTED) & ~self._bypassed(level))
        if not len(untried):
            return []
        apart = [self._edges[edge] for edge in np.flatnonzero(self._kind == Edge.APART).tolist()]
        groups = _Groups(level.tolist(), self._edges, apart)
        nearest_first = untried[np.argsort((level[self._later] - level[self._earlier])[untried], kind="stable")]
        return [self._edges[edge] for edge in nearest_first.tolist() if groups.join(*self._edges[edge])]

    def _levels(self, rises: list[bool]) -> Column:
        level = [0] * self._count
        for (earlier, later), rise in zip(self._edges, rises):
            if level[later] < level[earlier] + rise:
                level[later] = level[earlier] + rise
        return column(level)

    def _bypassed(self, level: Column) -> Column:
        """The edges that have another path by way of the longest path. That settles most long ones with no search."""
        below = np.zeros(self._count, dtype=np.int32)
        tight = level[self._earlier] + 1 == level[self._later]
        below[self._later[tight]] = self._earlier[tight]
        node, step = int(level.argmax()), below.tolist()
        onto, off = [inf] * self._count, [-inf] * self._count
        on_spine: dict[int, float] = {}
        for height in range(level[node], -1, -1):
            on_spine[node], node = height, step[node]
        for earlier, later in self._edges:
            off[later] = max(off[later], on_spine.get(earlier, off[earlier]))
        for earlier, later in reversed(self._edges):
            onto[earlier] = min(onto[earlier], on_spine.get(later, onto[later]))
        bypassed: Column = np.array(onto)[self._earlier] <= np.array(off)[self._later]
        return bypassed


_FORWARD, _BACKWARD = 1, -1


class _Groups:
    """Groups that can be joined one pair at a time. Heights rise strictly along every edge, which bounds searches."""

    def __init__(self, levels: list[int], edges: list[tuple[int, int]], apart: list[tuple[int, int]]) -> None:
        self._height: list[float] = [*levels, *(levels[earlier] + 0.5 for earlier, _ in apart)]
        self._leader = list(range(len(self._height)))
        self._next: dict[int, list[set[int]]] = {way: [set() for _ in self._height] for way in (_FORWARD, _BACKWARD)}
        # A node in the way keeps two others apart.
        detours = [
            edge for node, (start, end) in enumerate(apart, len(levels)) for edge in ((start, node), (node, end))
        ]
        for earlier, later in edges + detours:
            self._next[_FORWARD][earlier].add(later)
            self._next[_BACKWARD][later].add(earlier)

    def join(self, earlier: int, later: int) -> bool:
        """Search from both ends in step, so that the work is that of the smaller search."""
        earlier, later = self._find(earlier), self._find(later)
        if earlier == later:
            return False
        ends = {_FORWARD: (earlier, later), _BACKWARD: (later, earlier)}
        seen: dict[int, set[int]] = {_FORWARD: set(), _BACKWARD: set()}
        searches = [(way, self._search(way, *ends[way], seen[way])) for way in ends]
        while True:
            for way, search in searches:
                found = next(search, None)
                if found:
                    return False
                if found is None:
                    return self._make_way(way, *ends[way], seen[way])

    def _search(self, way: int, start: int, goal: int, seen: set[int]) -> Iterator[bool]:
        """Visit what lies past `start` but not past `goal`. At each step, yield whether it leads to the goal."""
        height, following = self._height, self._next[way]
        limit, pending = height[goal] * way, [start]
        while pending:
            for node in following[pending.pop()]:
                fresh = node != goal and height[node] * way <= limit and node not in seen
                if fresh:
                    seen.add(node)
                    pending.append(node)
                yield fresh and goal in following[node]

    def _make_way(self, way: int, start: int, goal: int, between: set[int]) -> bool:
        """Move the nodes in between just past the goal, and merge the start into it."""
        height, following = self._height, self._next[way]
        base = height[goal] * way
        beyond = (height[node] * way for moved in between for node in following[moved] if node not in between)
        step = (min(beyond, default=base + 1) - base) / (len(between) + 1)
        if step < 4 * ulp(abs(base) + 1):
            return False  # The next sweep starts from whole levels again.
        for place, node in enumerate(sorted(between, key=lambda node: height[node] * way), 1):
            height[node] = (base + place * step) * way
        gone, kept = sorted((start, goal), key=lambda node: len(self._next[1][node]) + len(self._next[-1][node]))
        height[kept], self._leader[gone] = height[goal], kept
        for direction, neighbours in self._next.items():
            opposite = self._next[-direction]
            for node in neighbours[gone]:
                opposite[node].discard(gone)
                if node != kept:
                    opposite[node].add(kept)
                    neighbours[kept].add(node)
            neighbours[gone] = set()
        return True

    def _find(self, node: int) -> int:
        leader = self._leader
        while leader[node] != node:
            leader[node] = leader[leader[node]]
            node = leader[node]
        return node
