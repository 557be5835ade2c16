"""`deadness` and `clusters` in TensorFlow's words."""

import pytest
from support.tensorflow_graphs import attr, const, graph_def

import irlog

INPUTS = "x Placeholder\np Placeholder\n"
TRUE = const("bool_val: true", "DT_BOOL")


def clusters(output):
    return {node.name: node.attr["_irlog_cluster"].s.decode() for node in output.node if "_irlog_cluster" in node.attr}


@pytest.mark.parametrize(
    ("conditions", "agree"),
    [
        ("c Identity p\nd Identity c", True),
        ("v VariableV2\nc Identity v\nd Identity v", False),
        ("c Identity p\nd PlaceholderWithDefault p", False),
        (f"c Const | {TRUE}\nd Const | {TRUE}", True),
        (f"c Const | {TRUE}\nd PlaceholderWithDefault c", False),
        ("c Identity p\nn _SwitchN p x\nd Identity n:1", False),
    ],
)
def test_conditions_are_seen_through_identities_of_values(conditions, agree, solver):
    lines = f"{conditions}\ns Switch x c\nt Switch x d\na Neg s:1\nb AddV2 a t:1"
    found = irlog.analyze(graph_def(INPUTS + lines), "deadness", solver, show="equally_alive").relations
    assert (("a", "b") in found["equally_alive"]) == agree


def test_a_control_input_carries_deadness(solver):
    lines = f"s Switch x p\nf Identity s\nt Identity s:1\na Const ^t | {const()}\ny Neg a ^f"
    found = irlog.analyze(graph_def(INPUTS + lines), "deadness", solver).relations
    assert found["contractible"] == [("t", "a")]


def test_a_computed_shape_stays_out_of_its_readers_cluster(solver):
    lines = f"axis Const | {const()}\nshape Shape x\nr Reshape x shape\ny ConcatV2 r r axis"
    output = irlog.analyze(graph_def(INPUTS + lines), "clusters", solver).output
    assert clusters(output) == {"axis": "axis", "shape": "shape", "r": "axis", "y": "axis"}


def test_clustering_again_replaces_the_attribute():
    stale = attr("_irlog_cluster", 's: "old"')
    source = graph_def(f"{INPUTS}w Custom x | {stale}\na Neg w | {stale}\nb Neg a")
    assert clusters(irlog.analyze(source, "clusters").output) == {"a": "a", "b": "a"}
