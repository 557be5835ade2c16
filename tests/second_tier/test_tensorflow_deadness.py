"""Predicates and clusters, against XLA's analysis and against what TensorFlow finds dead when it runs."""

from collections import defaultdict
from functools import cache, partial

import pytest
from support import tensorflow_xla
from support.tensorflow_models import random_dataflow

import irlog
from benchmarks.tensorflow_graphs import MODELS, fetch, outputs, results, session

RANDOM = {f"random {seed}": partial(random_dataflow, seed) for seed in range(6)}
NAMES = ["nested conds", "nested whiles", "looped LSTM", *RANDOM]
AGREES = """
#include "deadness.lp".
leader(Alive, First) :- alive_if(_, Alive), First = #min { Op : alive_if(Op, Alive) }.
%! agrees(Op: op, First: op): The first op with the same predicate.
agrees(Op, First) :- alive_if(Op, Alive), leader(Alive, First).
#show agrees/2.
"""


@cache
def built(name):
    return (MODELS | RANDOM)[name]()


@pytest.fixture(scope="module")
def xla(tmp_path_factory):
    return tensorflow_xla.predicates({name: built(name) for name in NAMES}, tmp_path_factory.mktemp("xla"))


def leaders(model, solver, write):
    return dict(irlog.analyze(model.graph_def, write("agrees.lp", AGREES), solver).relations["agrees"])


def partition(labels):
    parts = defaultdict(set)
    for name, label in labels.items():
        parts[label].add(name)
    return sorted(map(sorted, parts.values()))


@pytest.mark.parametrize("name", NAMES)
def test_whatever_xla_calls_equal_we_do(name, xla, solver, write):
    ours = leaders(built(name), solver, write)
    theirs = partition({node: predicate for node, predicate in xla[name].items() if node in ours})
    assert len(theirs) > 1
    assert [split for part in theirs if len(split := partition({node: ours[node] for node in part})) > 1] == []


@pytest.mark.parametrize("name", RANDOM)
def test_ops_agree_just_if_they_are_dead_together(name, write):
    model = built(name)
    nodes = [node.name for node in model.graph_def.node if node.op not in ("Switch", "NoOp")]
    with session(model.graph_def) as opened:
        dead = {node: tuple(fetch(opened, f"{node}:0", feeds) is None for feeds in model.feeds) for node in nodes}
    for solver in "clingo", "native":
        ours = leaders(model, solver, write)
        assert partition({node: ours[node] for node in nodes}) == partition(dead)


def fused(graph_def):
    """Makes each cluster behave as one op: all of it waits for all of its inputs, and dies if any is dead."""
    nodes = {node.name: node for node in graph_def.node}
    clusters = partition(
        {name: node.attr["_irlog_cluster"].s for name, node in nodes.items() if "_irlog_cluster" in node.attr}
    )
    assert max(map(len, clusters)) > 1
    for members in clusters:
        inputs = {
            each for name in members for each in nodes[name].input if each.lstrip("^").split(":")[0] not in members
        }
        gate = graph_def.node.add(name=f"{members[0]}/gate", op="NoOp")
        for number, each in enumerate(sorted(inputs)):
            source = nodes[each.lstrip("^").split(":")[0]]
            if source.op == "Switch" and not each.startswith("^"):
                source = graph_def.node.add(
                    name=f"{gate.name}{number}", op="Identity", input=[each], attr={"T": source.attr["T"]}
                )
            gate.input.append(f"^{source.name}")
        for name in members:
            nodes[name].input.append(f"^{gate.name}")
    return graph_def


@pytest.mark.parametrize("name", NAMES)
def test_no_cluster_kills_a_live_value(name, solver):
    model = built(name)
    clustered = irlog.analyze(model.graph_def, ["liveness", "clusters"], solver, outputs=outputs(model)).output
    expected = results(model.graph_def, model)
    assert results(clustered, model) == expected
    assert results(fused(clustered), model) == expected


def test_a_bad_cluster_would_be_noticed():
    model = built("nested conds")
    graph_def = irlog.analyze(model.graph_def, "clusters").output
    for node in graph_def.node:
        if node.name in ("cond_1/add", "cond_1/add_1"):
            node.attr["_irlog_cluster"].s = b"both branches"
    assert results(fused(graph_def), model) != results(model.graph_def, model)
