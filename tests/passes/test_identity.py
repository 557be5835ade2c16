import pytest
from support.graphs import block, graph, op, operands_of, ops_of, sink

import irlog


def test_readers_use_the_root(solver):
    result = irlog.analyze(
        graph(op("a", "identity", "x"), op("b", "identity", "a"), sink("s", "b a")), "identity", solver
    )
    assert result.relations["forwards"] == [("a", "x"), ("b", "x")]
    assert operands_of(result.output) == {"s": "x x"}


def test_an_outcasts_name_moves_to_the_producer(solver):
    source = graph(op("n", "neg", "x"), sink("s", "n"), op("out", "identity", "n"), outcasts="out")
    output = irlog.analyze(source, "identity", solver).output
    assert operands_of(output) == {"n": "x", "s": "out"}
    assert ops_of(output)["n"]["results"] == output["functions"][0]["outcasts"] == ["out"]


def test_each_result_of_one_op_takes_a_name(solver):
    source = graph(op("s", "split", "x", "l r"), op("a", "identity", "l"), op("b", "identity", "r"), outcasts="b a")
    assert [each["results"] for each in ops_of(irlog.analyze(source, "identity", solver).output).values()] == [
        ["a", "b"]
    ]


def test_an_identity_stays_where_the_name_cannot_move(solver):
    source = graph(
        op("of_input", "identity", "x"),
        op("n", "neg", "of_input"),
        op("first", "identity", "n"),
        op("second", "identity", "first"),
        outcasts="of_input first second",
    )
    output = irlog.analyze(source, "identity", solver).output
    assert operands_of(output) == {"of_input": "x", "n": "x", "second": "first"}
    assert output["functions"][0]["outcasts"] == ["of_input", "first", "second"]


def test_a_yielded_name_does_not_leave_its_region(solver):
    source = graph(op("n", "neg", "x"), op("if", "if", "c", None, block("b", op("i", "identity", "n"), yields="i")))
    assert irlog.analyze(source, "identity", solver).output == source


@pytest.mark.parametrize(
    "ops",
    [
        [op("i", "identity", "x", dont_touch=True)],
        [op("i", "identity", "x", effect="read")],
        [op("i", "identity", "x y")],
        [op("i", "identity", "x", "i j")],
        [op("i", "identity", "x"), op("other", "f", "y", "i")],
        [op("a", "f", "x", "v"), op("b", "f", "y", "v"), op("i", "identity", "v")],
    ],
)
def test_what_is_left_alone(ops, solver):
    source = graph(*ops, sink("s", "i"))
    result = irlog.analyze(source, "identity", solver)
    assert (result.relations["forwards"], result.output) == ([], source)


def test_an_identity_that_changes_the_type_stays(solver):
    source = graph(op("i", "identity", "x"), sink("s", "i"))
    source["types"] = {"x": {"name": "f32", "shape": [2]}, "i": {"name": "f32", "shape": [None]}}
    assert irlog.analyze(source, "identity", solver).output == source


def test_a_cycle_is_an_error(solver):
    with pytest.raises(irlog.GraphFaultError, match=r'error\(identity_cycle\("a"\)\), error\(identity_cycle\("b"\)\)'):
        irlog.analyze(graph(op("a", "identity", "b"), op("b", "identity", "a")), "identity", solver)


def test_the_order_through_a_bypassed_identity_stays(solver):
    source = graph(op("w", "f", effect="write"), op("i", "identity", "x", after="w"), sink("s", "i"))
    assert ops_of(irlog.analyze(source, "identity", solver).output)["s"] == sink("s", "x") | {"after": ["w"]}


@pytest.mark.parametrize("rules", ["identity", "simplify"])
def test_marks_stay_and_still_lead_to_their_outcast(rules, solver):
    source = graph(
        op("in", "mark_input", "x", mark=1),
        op("n", "neg", "in"),
        op("out", "mark_output", "n", mark=1),
        sink("s", "out"),
        op("end", "identity", "out"),
        outcasts="end",
    )
    output = irlog.analyze(source, rules, solver).output
    assert operands_of(output) == {"in": "x", "n": "x", "out": "n", "s": "n", "end": "out"}
