"""Users' own rule files: includes, constants, shows, names, and mistakes."""

import re

import pytest
from support.graphs import const, graph, op, ops_of, sink

import irlog

SOURCE = graph(op("a", "neg", "x", axis=1), op("b", "neg", "x", axis=1), sink("s", "b"))


@pytest.mark.parametrize("include", ['"liveness.lp"', '"liveness"', "<liveness>"])
def test_an_include_brings_the_analysis_without_its_edits_and_shows(include, write, solver):
    rules = write("liveness.lp", f"#include {include}.\nwasted(Kind) :- dead(Op), kind(Op, Kind).\n#show wasted/1.")
    result = irlog.analyze(SOURCE, rules, solver)
    assert (result.relations, result.output) == ({"wasted": [("neg",)]}, SOURCE)


def test_ones_own_files_are_included_whole_and_once(write, solver):
    write("lib/edit.lp", '#include "../main.lp". #include "cse.lp". merge(A, B) :- duplicate(A, B). #show duplicate/2.')
    result = irlog.analyze(SOURCE, write("main.lp", '#include "lib/edit.lp". % #include "nothing".'), solver)
    assert (result.relations, result.ops_after) == ({"duplicate": [("b", "a")]}, 2)


def test_a_copy_of_a_shipped_file_works(write, solver):
    rules = write("mine.lp", irlog.program.library.find_pass("simplify").read_text())
    assert irlog.analyze(SOURCE, rules, solver).output == irlog.analyze(SOURCE, "simplify", solver).output


def test_a_declared_relation_can_be_extended_and_a_helper_is_private(write, solver):
    extended = write("extended.lp", '#include "liveness". live(Op) :- op_name(Op, "a"). #show dead/1.')
    clashing = write(
        "clashing.lp", '#include "cse". member(1, 2, 3, 4). sealed_value(5). #show member/4. #show duplicate/2.'
    )
    assert irlog.analyze(SOURCE, extended, solver).relations == {"dead": []}
    assert irlog.analyze(SOURCE, clashing, solver).relations == {"member": [(1, 2, 3, 4)], "duplicate": [("b", "a")]}


def test_with_declares_an_op_pure(write, solver):
    source = graph(op("a", "my::Op", "x"), dialect="onnx")
    assert irlog.analyze(source, "simplify", solver).ops_after == 1
    assert irlog.analyze(source, "simplify", solver, with_rules=write("w.lp", 'pure_kind("my::Op").')).ops_after == 0


def test_constants(write, solver):
    rules = write("r.lp", '#const wanted = "add". r(Op, n) :- kind(Op, wanted).')
    assert irlog.analyze(SOURCE, rules, solver).relations == {"r": []}
    assert irlog.analyze(SOURCE, rules, solver, constants={"wanted": '"print"', "n": 3}).relations == {"r": [("s", 3)]}


def test_ids_become_names_wherever_rules_carry_them(write, solver):
    rules = """
        node(Op) :- kind(Op, "print").   node(Value) :- incast(Value), operand(_, _, Value).
        first(First, Count) :- First = #min { Op : op(Op) }, Count = #count { Op : op(Op) }.
        wrapped(use(Op, (Index, Value))) :- operand(Op, Index, Value), kind(Op, "print").
        unwrapped(Same, Index) :- wrapped(use(_, (Index, Value))), Same = Value.
        #show node/1. #show first/2. #show wrapped/1. #show unwrapped/2.
        #show pair(Op, (Op, 1)) : attr(Op, "axis", 1).
    """
    assert irlog.analyze(SOURCE, write("r.lp", rules), solver).relations == {
        "node": [("s",), ("x",)],
        "first": [("a", 3)],
        "wrapped": [('use("s",(0,"b"))',)],
        "unwrapped": [("b", 0)],
        "pair": [("a", ("a", 1)), ("b", ("b", 1))],
    }


def test_attributes_are_exact(write, solver):
    values = [1, 4294967297, 1.0, True, None, "a\0b", 'q"\\\n', [1, [2]], {"k": 1}]
    source = graph(*(const(f"k{index}", value) for index, value in enumerate(values)))
    rules = write("r.lp", 'r(V) :- attr(_, "value", V). one(Op) :- attr(Op, "value", 1).')
    relations = irlog.analyze(source, rules, solver).relations
    assert relations["one"] == [("k0",)]
    expected = {1, 'big("4294967297")', 'float("1.0")', "true", "null", 'q"\\\n', (1, (2,)), 'object(("k",1))'}
    assert {value for (value,) in relations["r"]} == expected | {r'escaped("\"a\\u0000b\"")'}


def test_names_stay_text(write, solver):
    name = 'a"). delete(0). %\n\\'
    source = graph(op(name, name, "x", "v"), outcasts="v")
    result = irlog.analyze(source, write("r.lp", "r(Op, Name, Kind) :- op_name(Op, Name), kind(Op, Kind)."), solver)
    assert (result.relations, list(ops_of(result.output))) == ({"r": [(name, name, name)]}, [name])


def test_as_people_save_them(write, solver):
    text = '\ufeff% é\r\n%* “block”\r\n#script *%\r\n\r\n#include "liveness.lp".\r\nr(Op, "é") :- dead(Op).\r\n'
    assert irlog.analyze(SOURCE, write("R.LP", text), solver).relations == {"r": [("a", "é")]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p(1).\nq(X) :- p(X) p(X).", "r.lp:2:14: syntax error, unexpected <IDENTIFIER>"),
        ("p(1).\nq(X) :- p(X)\n", "r.lp:2:13: syntax error"),
        ("q(X) :- not op(X).", "r.lp:1:3: 'X' is unsafe"),
        ("q(X) :- opp(X).", "r.lp:1:9: opp/1 is not defined; did you mean op/1?"),
        ("q(X) :- operand(X, _).", "operand/2 is not defined; did you mean operand/3?"),
        ("#show nothing/1.", "nothing/1 is not defined"),
        ("delete(V) :- incast(V).", "argument 1 of delete/1 must be an op, not a value"),
        ("edge(A, B) :- op(A), op(B).", "argument 1 of edge/2 must be a block, not an op"),
        ("merge(A) :- op(A).", "merge/1 would edit nothing; the edit is merge/2"),
        ("r(Op) :- op(Op). r(1).", "one place holds both integers and ops"),
        ("q(X) :- kind(X, “neg”).", "r.lp:1:17: syntax error: '“'"),
        ("q(4294967297).", "does not fit"),
        ('#include "nowhere.lp".', "cannot include 'nowhere.lp'"),
        ("#script (python)\nprint(1)\n#end.", "cannot run code"),
        ("q(@f()).", "cannot run code"),
        ("#program later. q.", "would never be grounded"),
        ("%! q(Op: node): Mine.\nq(1).", "declare each column"),
        (b"q(\xe9).", "not UTF-8"),
    ],
)
def test_mistakes_are_named(text, message, write, solver):
    with pytest.raises(irlog.RuleError, match=re.escape(message)):
        irlog.analyze(SOURCE, write("r.lp", text), solver)


def test_every_declared_fact_can_be_built(write, solver):
    from support.random_graphs import random_graph

    declared = re.findall(r"^%! (\w+)\(", irlog.program.library.SCHEMA.read_text(), re.MULTILINE)
    for source in graph(), random_graph(1), {"functions": []}:
        assert sorted(irlog.analyze(source, write("r.lp", ""), solver, show=declared).relations) == sorted(declared)
