"""A plan is applied as a whole, or refused with the offending atom."""

import re

import pytest
from support.graphs import block, document, function, graph, op, operands_of, ops_of, sink

import irlog

SOURCE = graph(
    op("a", "f", "x"),
    op("b", "f", "a -"),
    op("pair", "f", "x", "l r"),
    op("if", "if", "c", None, block("body", op("inner", "f", "b i"), arguments="i", yields="inner")),
    op("late", "f", "if"),
    op("out", "f", "late"),
    op("second", "f", "y"),
    outcasts="out second",
)


@pytest.fixture
def edit(write, solver):
    """Runs edits that give names for ids, as in `delete(op:a)` and `replace(value:a, value:x)`."""

    def edit(atoms, source=SOURCE):
        rules = ""
        for atom in atoms.split("; "):
            named = re.findall(r"(op|value):(\w+)", atom)
            body = ", ".join(f'{sort}_name({sort.upper()}{name}, "{name}")' for sort, name in named)
            rules += re.sub(r"(op|value):", lambda match: match[1].upper(), atom) + f" :- {body}.\n"
        return irlog.analyze(source, write("edit.lp", rules), solver).output

    return edit


def test_replacements_are_followed_to_their_end(edit):
    output = edit("replace(value:b, value:a); replace(value:a, value:x); delete(op:a); delete(op:b)")
    assert operands_of(output)["inner"] == "x i"


def test_deleting_an_op_deletes_what_it_holds(edit):
    assert list(ops_of(edit("delete(op:if); rewire(op:late, 0, value:a)"))) == [
        "a",
        "b",
        "pair",
        "late",
        "out",
        "second",
    ]


def test_replacing_an_outcast_moves_its_name(edit):
    ops = ops_of(edit("replace(value:out, value:late); delete(op:out)"))
    assert ops["late"]["results"] == ["out"]


@pytest.mark.parametrize(
    ("atoms", "message"),
    [
        ("delete(op:a)", 'delete("a") removes the value "a", which the op "b" still reads'),
        ("delete(op:out)", 'delete("out") leaves nothing to produce the output "out"'),
        ("delete(op:inner)", 'delete("inner") leaves nothing to produce the output "inner"'),
        ("merge(op:b, op:a); delete(op:a)", 'delete("a") removes the value "a", which the op "inner" still reads'),
        ("replace(value:a, value:late)", 'replace("a","late") makes the op "b" read "late" before it is defined'),
        ("rewire(op:b, 0, value:b)", 'rewire("b",0,"b") makes the op "b" read "b" before it is defined'),
        ("rewire(op:inner, 0, value:if)", 'read "if" before it is defined'),
        ("replace(value:late, value:inner)", 'makes the op "out" read "inner" out of its scope'),
        ("replace(value:late, value:i)", 'makes the op "out" read "i" out of its scope'),
        (
            "replace(value:out, value:x)",
            'replace("out","x") replaces the output "out" by "x", but the name cannot move',
        ),
        ("merge(op:second, op:out)", "which is an output already"),
        ("replace(value:inner, value:a)", "which is out of its scope"),
        ("replace(value:a, value:x); replace(value:a, value:y)", "conflicts with another replacement"),
        ("replace(value:l, value:r); replace(value:r, value:l)", "cycle of replacements"),
        ("merge(op:a, op:b); merge(op:b, op:a)", "cycle of replacements"),
        ("merge(op:pair, op:a)", "different numbers of results"),
        ("rewire(op:b, 2, value:x)", "an operand that the op does not have"),
        ("rewire(op:b, 1, value:x)", "an absent operand"),
        ("rewire(op:b, -1, value:x)", "is not an index"),
        ("rewire(op:b, 0, value:x); rewire(op:b, 0, value:y)", "conflicts with another rewiring"),
        ("delete(op:a + 1000)", "is not among the graph's ops"),
    ],
)
def test_a_bad_plan_is_refused(atoms, message, edit):
    with pytest.raises(irlog.PlanError, match=re.escape(message)):
        edit(atoms)


def test_a_sibling_block_is_out_of_scope(edit):
    source = graph(block("e", successors="l r"), block("l", op("a", "f")), block("r", op("b", "f"), sink("s", "b")))
    with pytest.raises(irlog.PlanError, match="out of its scope"):
        edit("merge(op:b, op:a)", source)


def test_another_function_is_out_of_scope(edit):
    source = document(function("f", op("a", "k")), function("g", op("b", "k"), sink("s", "b")))
    with pytest.raises(irlog.PlanError, match="out of its scope"):
        edit("merge(op:b, op:a)", source)


def test_a_graph_in_no_order_may_be_edited_but_not_into_a_cycle(edit):
    source = graph(op("b", "f", "a"), op("a", "f", "x"), op("d", "f", "x"))
    assert operands_of(edit("rewire(op:a, 0, value:d)", source))["a"] == "d"
    with pytest.raises(irlog.PlanError, match=r'rewire\("a",0,"b"\) makes a cycle'):
        edit("rewire(op:a, 0, value:b)", source)


def test_a_merge_may_not_close_a_cycle_of_order(edit):
    source = graph(op("a", "f"), op("w", "f", after="a"), op("b", "f", after="w"))
    with pytest.raises(irlog.PlanError, match=r'merge\("b","a"\) makes a cycle'):
        edit("merge(op:b, op:a)", source)


def test_an_outputs_type_may_not_change(edit):
    with pytest.raises(irlog.PlanError, match='changes the output "out" from f32 to i8'):
        edit("replace(value:out, value:late)", SOURCE | {"types": {"out": "f32", "late": "i8"}})


def test_a_pass_repeats_until_nothing_changes(write, solver):
    rules = write(
        "peel.lp", "unread(Op) :- result(Op, _, V), not operand(_, _, V). delete(Op) :- unread(Op). #show unread/1."
    )
    result = irlog.analyze(graph(op("a", "f"), op("b", "f", "a"), op("d", "f", "b")), rules, solver)
    assert (result.relations, result.ops_after) == ({"unread": [("d",)]}, 0)


def test_a_pass_that_never_settles_is_an_error(write, solver):
    rules = write("swap.lp", "rewire(Op, 1 - Index, Value) :- operand(Op, Index, Value).")
    with pytest.raises(irlog.PlanError, match="never settles"):
        irlog.analyze(graph(op("a", "add", "x y")), rules, solver)


@pytest.mark.parametrize(
    ("item", "recorded"),
    [
        ("hot", "hot"),
        ("cost(3)", "cost(3)"),
        ('(1,"a",true)', [1, "a", True]),
        ('float("1.50")', 1.5),
        ('float("x")', 'float("x")'),
        ("object(1)", "object(1)"),
    ],
)
def test_any_term_is_annotated_once(item, recorded, edit):
    assert edit(f'annotate_value(value:a, "k", {item})')["annotations"] == {"a": {"k": [recorded]}}
