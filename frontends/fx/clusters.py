"""Clusters as submodules."""

import operator
from collections.abc import Iterable, Sequence
from typing import Any

from torch import fx
from torch._higher_order_ops.wrap import wrap

from irlog.frontends.fx.bodies import Body
from irlog.frontends.fx.calls import example
from irlog.frontends.fx.copies import install
from irlog.graph.columns import NONE
from irlog.graph.model import Graph


def units(graph: Graph, body: Body, ops: list[int]) -> Iterable[tuple[list[int], bool]]:
    """The ops in groups, in an order that can run, and whether each group is a cluster.

    Whatever the rules say, a `getitem` goes with the op that made the tuple: torch.export passes no tuples around.
    """
    if graph.clusters is None:
        return [(ops, False)]
    unit, cluster, position = graph.clusters.unit.tolist(), graph.clusters.of_op, graph.clusters.position.tolist()
    groups: dict[int, list[int]] = {}
    for op in sorted(ops, key=position.__getitem__):
        if body.ops[op].target is operator.getitem and len(operands := graph.operands[op]) == 1:
            producer = int(graph.producer[operands[0]])
            if producer in body.ops and isinstance(example(body.ops[producer]), list | tuple):
                unit[op] = unit[producer]
        groups.setdefault(unit[op], []).append(op)
    return [(members, cluster[first] != NONE) for first, members in groups.items()]


def call_cluster(
    graph: fx.Graph, owner: fx.GraphModule, name: str, inner: fx.Graph, arguments: Sequence[fx.Node], exported: bool
) -> fx.Node:
    """Make `inner` a submodule, and call it. An exported program has no `call_module`, so it uses `wrap`."""
    module: Any = fx.GraphModule(owner, fx.Graph())
    for node in (*inner.find_nodes(op="get_attr"), *inner.find_nodes(op="call_module")):
        fx.graph_module._copy_attr(owner, module, node.target)
    install(inner, module)
    module._is_impure = True  # Or `eliminate_dead_code` would drop one that is there for its effects.
    owner.add_module(name, module)
    if exported:
        fetch = graph.create_node("get_attr", name, name=name)
        call = graph.create_node("call_function", wrap, (fetch, *arguments), name=f"{name}_call")
    else:
        call = graph.create_node("call_module", name, tuple(arguments), name=name)
    output = inner.output_node()
    if exported and not output.args[0]:  # torch cannot load a call that has no results.
        output.args, output.meta["val"] = ((0,),), (0,)
    if all(value is not None for value in output.meta["val"]):
        call.meta["val"] = output.meta["val"]
    stacks = [node.meta["nn_module_stack"] for node in inner.nodes if "nn_module_stack" in node.meta]
    if stacks:
        common = {key: item for key, item in stacks[0].items() if all(key in stack for stack in stacks)}
        call.meta["nn_module_stack"] = common
        if exported:
            fetch.meta["nn_module_stack"] = common
    return call
