"""Colocation: a node's `_class` names nodes that must share its device, and those must exist."""

from collections.abc import Mapping
from typing import TypeAlias

from irlog.frontends.tensorflow.attributes import COLOCATION
from irlog.frontends.tensorflow.bodies import Body

Link: TypeAlias = tuple[int, int]
"""A node, and one that it names."""

_PREFIX = "loc:@"


def links_of(body: Body) -> list[Link]:
    return [
        (node, body.index[name])
        for node, attrs in enumerate(body.attrs)
        if COLOCATION in attrs
        for entry in _entries(body, node)
        if (name := entry.removeprefix(_PREFIX)) in body.index
    ]


def placing_nodes(body: Body, links: list[Link]) -> set[int]:
    """The nodes that give a device to others."""
    unequal = [link for link in links if body.attrs[link[0]].get("device") != body.attrs[link[1]].get("device")]
    return {end for link in unequal for end in link if "device" in body.attrs[end]}


def repaired(body: Body, links: list[Link], names: Mapping[int, str]) -> dict[int, list[str]]:
    """New `_class` lists, given the names of the nodes that stay. Those that were colocated still are."""
    heirs = _heirs([link for link in links if link[0] not in names or link[1] not in names], names)
    broken = {node for node, other in links if node in names and names.get(other) != body.names[other]}
    lists = {}
    for node in broken | heirs.keys():
        entries = []
        for entry in _entries(body, node):
            other = body.index.get(entry.removeprefix(_PREFIX))
            if other is None or other in names:
                entries.append(entry if other is None else _PREFIX + names[other])
        lists[node] = list(dict.fromkeys([*entries, _PREFIX + names[heirs[node]]] if node in heirs else entries))
    return lists


def _heirs(cut: list[Link], names: Mapping[int, str]) -> dict[int, int]:
    """Nodes that were tied together by ones that are gone get tied to the first among them."""
    if not cut:
        return {}
    import rustworkx

    tied: rustworkx.PyGraph[None, None] = rustworkx.PyGraph()
    tied.extend_from_edge_list(cut)
    groups = [sorted(filter(names.__contains__, group)) for group in rustworkx.connected_components(tied)]
    return {node: group[0] for group in groups for node in group[1:]}


def _entries(body: Body, node: int) -> list[str]:
    entries = body.attrs[node].get(COLOCATION)
    return [entry for entry in entries if isinstance(entry, str)] if isinstance(entries, tuple) else []
