"""An exported Llama, against torch's own passes. benchmarks/fx_graphs.py does the same with 32 layers, and times it."""

import copy
import runpy
from pathlib import Path

import pytest
import torch
from torch._functorch.compile_utils import fx_graph_cse

import irlog

TOKENS = torch.arange(1, 13).reshape(1, 12)


@pytest.fixture(scope="module")
def program():
    llama = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "llama.py"))["llama"]
    return torch.export.export(llama(4), (TOKENS,))


def test_simplify_leaves_no_more_than_torch_does(program, solver):
    theirs = copy.deepcopy(program.graph_module).graph
    theirs.eliminate_dead_code()
    output = irlog.analyze(program, "simplify", solver).output
    assert len(output.graph.nodes) <= len(fx_graph_cse(theirs).nodes) < len(program.graph.nodes)
    assert torch.equal(output.module()(TOKENS), program.module()(TOKENS))


def test_clusters_in_a_file(program, cli, write, tmp_path):
    backend = write("backend.lp", 'supported_op(Op) :- op(Op), not kind(Op, "aten.softmax.int").')
    torch.export.save(program, path := tmp_path / "llama.pt2")
    assert cli(path, "--rules", "clusters", "--with", backend, "-c", "min_size=3", "--check", "-o", path).status == 0
    output = torch.export.load(path)
    assert len(output.graph.find_nodes(op="call_function", target=torch.ops.aten.softmax.int)) == 4
    assert len(list(output.graph_module.children())) > 4
    assert torch.equal(output.module()(TOKENS), program.module()(TOKENS))
