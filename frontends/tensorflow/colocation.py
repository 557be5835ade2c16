"""Colocation: a node's `_class` names nodes that must share its device, and those must exist."""

from collections.abc import Mapping

from irlog.frontends.tensorflow.attributes import COLOCATION
from irlog.frontends.tensorflow.bodies import Body

_PREFIX = "loc:@"


def placing_nodes(body: Body) -> set[int]:
    """The nodes that give a device to others, or take one from them."""
    links = _links(body)
    return {other for node, other in links if body.attrs[node].get("device") != body.attrs[other].get("device")}


def repaired(body: Body, names: Mapping[int, str]) -> dict[int, list[str]]:
    """New `_class` lists, given the names of the nodes that stay. Those that were colocated still are."""
    links = _links(body)
    broken = {node for node, other in links if node in names and names.get(other) != body.names[other]}
    if not broken and all(node in names for node, _ in links):
        return {}
    import rustworkx

    groups: rustworkx.PyGraph[None, None] = rustworkx.PyGraph()
    groups.extend_from_edge_list(links)
    heir: dict[int, int] = {}
    for group in rustworkx.connected_components(groups):
        if staying := [node for node in group if node in names]:
            heir |= dict.fromkeys(group, min(staying))
    # A node that is gone may have been all that tied its neighbours together.
    loose = {end for link in links for end in link if end in names and not all(each in names for each in link)}
    lists = {}
    for node in broken | loose:
        old = _entries(body, node)
        others = [body.index.get(entry.removeprefix(_PREFIX)) for entry in old]
        new = [
            entry if other is None else _PREFIX + names.get(other, names[heir[node]])
            for entry, other in zip(old, others)
        ]
        if node in loose and heir[node] != node:
            new.append(_PREFIX + names[heir[node]])
        if (new := list(dict.fromkeys(new))) != old:
            lists[node] = new
    return lists


def _entries(body: Body, node: int) -> list[str]:
    entries = body.attrs[node].get(COLOCATION)
    return [entry for entry in entries if isinstance(entry, str)] if isinstance(entries, tuple) else []


def _links(body: Body) -> list[tuple[int, int]]:
    return [
        (node, body.index[name])
        for node, attrs in enumerate(body.attrs)
        if COLOCATION in attrs
        for entry in _entries(body, node)
        if (name := entry.removeprefix(_PREFIX)) in body.index
    ]
