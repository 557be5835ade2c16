"""An exported Llama: `simplify` against torch's own passes, and `clusters` against `CapabilityBasedPartitioner`."""

import copy
from pathlib import Path
from time import perf_counter

import torch
from torch._functorch.compile_utils import fx_graph_cse
from torch.fx.passes.infra.partitioner import CapabilityBasedPartitioner
from torch.fx.passes.operator_support import create_op_support

import irlog
from benchmarks.llama import llama
from benchmarks.measure import ANALYZE, agree, best, process, table

_BACKEND = 'supported_op(Op) :- op(Op), not kind(Op, "aten.softmax.int").\n'
_TOKENS = torch.arange(1, 13).reshape(1, 12)


def run(work: Path, ops: int) -> None:
    program = torch.export.export(llama(32), (_TOKENS,))
    module, inputs = program.graph_module, program._graph_module_flat_inputs((_TOKENS,), {})
    nodes, expected = len(module.graph.nodes), module(*inputs)[0].tolist()

    their_seconds, theirs = _on_a_copy(_simplify, module, times=3)
    seconds, ours = best(lambda: irlog.analyze(module, "simplify").output)
    agree("simplify", ours(*inputs)[0].tolist(), expected)
    agree("simplify leaves no more nodes", len(ours.graph.nodes) <= len(theirs.graph.nodes), True)
    torch.export.save(program, work / "llama.pt2")
    command = process(ANALYZE, work / "llama.pt2", "--rules", "simplify", "-o", work / "simple.pt2", times=2)
    agree("the .pt2", torch.export.load(work / "simple.pt2").module()(_TOKENS).tolist(), expected)
    headers = ["Nodes", "After torch", "After irlog", "torch (s)", "irlog (s)", "The command, on a .pt2 (s)"]
    row = nodes, len(theirs.graph.nodes), len(ours.graph.nodes), their_seconds, seconds, command.seconds
    table("Llama, 32 layers: simplify, against eliminate_dead_code and fx_graph_cse", headers, [row])

    (backend := work / "fx_backend.lp").write_text(_BACKEND)
    their_seconds, theirs = _on_a_copy(_partition, module, times=1)
    seconds, ours = best(lambda: irlog.analyze(module, "clusters", with_rules=backend).output, times=5)
    for fused in ours, theirs:
        agree("clusters", fused(*inputs)[0].tolist(), expected)
    parts = [len(each.graph.find_nodes(op="call_module")) for each in (theirs, ours)]
    # irlog joins ops only along edges, so the assertion after each softmax is a part of its own.
    larger = sum(len(each.graph.nodes) - len(each.graph.find_nodes(op="placeholder")) > 2 for each in ours.children())
    headers = ["Nodes", "torch's parts", "irlog's parts", "Of several ops", "torch (s)", "irlog (s)", "Times faster"]
    row = nodes, *parts, larger, their_seconds, seconds, their_seconds / seconds
    table("Llama, 32 layers: all but softmax into submodules, against CapabilityBasedPartitioner", headers, [row])


def _on_a_copy(work, module: torch.fx.GraphModule, times: int) -> tuple[float, torch.fx.GraphModule]:
    """torch's passes edit in place. Making their copy is not timed, though irlog's is."""
    timings = []
    for _ in range(times):
        twin = copy.deepcopy(module)
        start = perf_counter()
        result = work(twin)
        timings.append(perf_counter() - start)
    return min(timings), result


def _simplify(module: torch.fx.GraphModule) -> torch.fx.GraphModule:
    module.graph.eliminate_dead_code()
    return torch.fx.GraphModule(module, fx_graph_cse(module.graph))


def _partition(module: torch.fx.GraphModule) -> torch.fx.GraphModule:
    softmax = torch.ops.aten.softmax.int
    support = create_op_support(lambda _, node: node.op == "call_function" and node.target is not softmax)
    return CapabilityBasedPartitioner(module, support, allows_single_node_partition=True).partition_and_fuse()
