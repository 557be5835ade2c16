"""An order in which a body's nodes can run. TensorFlow accepts them in any."""

from collections.abc import Sequence

from irlog.errors import InputError
from irlog.frontends.tensorflow.bodies import ARGUMENT, Body

_NAMED_IN_ERROR = 5


def running_order(body: Body) -> Sequence[int]:
    """The file's own order, as far as the edges allow. Only a loop's back edges point backward."""
    kinds, has_frames = body.kinds, not {"Enter", "RefEnter"}.isdisjoint(body.kinds)

    def goes_round(source: int, node: int) -> bool:
        return (
            has_frames
            and kinds[source] in ("NextIteration", "RefNextIteration")
            and kinds[node] in ("Merge", "RefMerge")
        )

    waits = [(earlier, node) for node, all_earlier in body.waits.items() for earlier in all_earlier]
    backward = [(source, node) for node, sources in enumerate(body.reads) for source, _ in sources if source >= node]
    if all(goes_round(*edge) for edge in backward) and all(earlier < node for earlier, node in waits):
        return range(len(kinds))

    import rustworkx

    reads = [(source, node) for node, sources in enumerate(body.reads) for source, _ in sources if source != ARGUMENT]
    graph: rustworkx.PyDiGraph[int, None] = rustworkx.PyDiGraph()
    graph.add_nodes_from(range(len(kinds)))
    graph.add_edges_from_no_data(waits + [edge for edge in reads if not goes_round(*edge)])
    order = rustworkx.lexicographical_topological_sort(graph, key="{:010}".format)
    if len(order) < len(kinds):
        parts = rustworkx.strongly_connected_components(graph)
        cycle = min(sorted(part) for part in parts if len(part) > 1 or graph.has_edge(part[0], part[0]))
        names = ", ".join(repr(body.names[node]) for node in cycle[:_NAMED_IN_ERROR])
        raise InputError(f"there is a cycle outside a loop frame{body.where}, through {names}")
    return order
