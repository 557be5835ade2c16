import re

import pytest
from support.graphs import graph, op, operands_of

import irlog


def trace(text, outcasts=""):
    """`u -in1-> w` and `u -out1-> w` are marks, `-id->` an identity, and `-op->` any other op."""
    kinds = {"in": "mark_input", "out": "mark_output", "id": "identity", "op": "f"}
    ops = [
        op(f"op_{result}", kinds[kind], source, result, **({"mark": int(mark)} if mark else {}))
        for source, kind, mark, result in re.findall(r"(\w*) ?-([a-z]+)(\d*)-> (\w+)", text)
    ]
    return graph(*ops, incasts="e e1 e2", outcasts=outcasts)


@pytest.mark.parametrize(
    ("text", "outcasts", "inputs", "outputs", "unbound"),
    [
        ("e -id-> a; a -id-> b; b -in1-> c", "", [(1, "e")], [], []),
        ("-op-> k; k -id-> a; a -in1-> b", "", [], [], [("input", 1)]),
        ("e -op-> x; x -out1-> a; a -id-> b", "b", [], [(1, "b")], []),
        ("e -op-> x; x -out1-> a; a -id-> b", "a b", [], [(1, "a")], []),
        ("e -op-> x; x -out1-> a; a -id-> b", "", [], [], [("output", 1)]),
        ("e -op-> x; x -out1-> a; a -out2-> b", "b", [], [(1, "b"), (2, "b")], []),
        ("e -op-> x; x -out1-> a; a -id-> b; a -id-> c", "b", [], [], [("output", 1)]),
        ("e -op-> x; x -out1-> a; a -id-> b; a -id-> c", "c", [], [(1, "c")], []),
        ("e -op-> x; x -out1-> a; a -id-> b; b -id-> c", "b", [], [], [("output", 1)]),
        ("e -in1-> a; e -out2-> b", "b", [(1, "e")], [(2, "b")], []),
        ("e -in1-> a; e -out1-> b", "b", [(1, "e")], [(1, "b")], []),
        ("e -id-> a; a -in1-> b; a -in2-> c", "", [(1, "e"), (2, "e")], [], []),
    ],
)
def test_worked_case(text, outcasts, inputs, outputs, unbound, solver):
    result = irlog.analyze(trace(text, outcasts), "markers", solver)
    assert result.relations == {"input_mark": inputs, "output_mark": outputs, "unbound": unbound}
    again = irlog.analyze(result.output, "markers", solver)
    assert (again.relations, again.output) == (result.relations, result.output)


@pytest.mark.parametrize(
    ("text", "outcasts", "message"),
    [
        ("e1 -in1-> a; e2 -in1-> b", "", 'mark_bound_twice(input,1,"e1","e2")'),
        ("e -op-> x; x -out1-> a; x -out1-> b", "a b", 'mark_bound_twice(output,1,"a","b")'),
        ("b -id-> a; a -in1-> b", "", "identity_cycle"),
    ],
)
def test_conflicts_are_errors(text, outcasts, message, solver):
    with pytest.raises(irlog.GraphFaultError, match=re.escape(message)):
        irlog.analyze(trace(text, outcasts), "markers", solver)


def test_mark_ops_go_once_their_marks_are_recorded(solver):
    source = trace("e -in1-> a; a -op-> x; x -out1-> b; b -id-> y; x -in2-> lost", "y")
    output = irlog.analyze(source, ["markers", "simplify"], solver).output
    assert operands_of(output) == {"op_x": "e", "op_lost": "y"}
    assert output["annotations"] == {"e": {"input_marks": [1]}, "y": {"output_marks": [1]}}
    assert irlog.analyze(output, "markers", solver).relations["output_mark"] == [(1, "y")]


def test_simplifying_first_changes_no_binding(solver):
    source = trace("e -id-> i; i -in1-> a; a -op-> w; w -id-> x; x -out1-> b; b -id-> c; c -id-> y", "y")
    assert (
        irlog.analyze(source, ["simplify", "markers"], solver).relations
        == irlog.analyze(source, "markers", solver).relations
    )


@pytest.mark.parametrize("mark", ["name", 2**40, 0.5, ["a", 1], "a\0"])
def test_a_mark_is_recorded_as_written(mark, solver):
    output = irlog.analyze(graph(op("m", "mark_input", "x", mark=mark)), "markers", solver).output
    assert output["annotations"] == {"x": {"input_marks": [mark]}}
