import pytest
from support.graphs import block, const, document, function, graph, op, operands_of, ops_of, sink

import irlog


def duplicates(source, solver):
    return irlog.analyze(source, "cse", solver).relations["duplicate"]


def test_a_cascade_is_found_in_one_solve(solver):
    source = graph(const("k1", 1), const("k2", 1), op("a", "add", "x k1"), op("b", "add", "x k2"), sink("s", "b"))
    result = irlog.analyze(source, "cse", solver)
    assert result.relations["duplicate"] == [("k2", "k1"), ("b", "a")]
    assert operands_of(result.output) == {"k1": "", "a": "x k1", "s": "a"}


def test_a_deep_cascade(solver):
    ops = [op(f"{side}{i}", "neg", f"{side}{i - 1}" if i else "x") for side in "ab" for i in range(3000)]
    assert duplicates(graph(*ops), solver) == [(f"b{i}", f"a{i}") for i in range(3000)]


def test_a_region_sees_outward_only(solver):
    inner = [op("b", "neg", "x"), op("d", "neg", "y"), sink("s", "b d")]
    result = irlog.analyze(
        graph(op("a", "neg", "x"), op("if", "if", "c", "", inner), op("e", "neg", "y")), "cse", solver
    )
    assert result.relations["duplicate"] == [("b", "a")]
    assert operands_of(result.output) == {"a": "x", "if": "c", "d": "y", "s": "a d", "e": "y"}


@pytest.mark.parametrize(
    "ops",
    [
        [op("l1", "load", "p", effect="read"), op("l2", "load", "p", effect="read")],
        [op("r1", "rand", effect="write"), op("r2", "rand", effect="write")],
        [op("a", "GlobalPtr", "x", snode="s"), op("b", "GlobalPtr", "x", snode="s", activate=True)],
        [const("a", 0.0), const("b", -0.0), const("z", 0), const("f", False), const("s", "0"), const("l", [0])],
        [const("a", 1), const("b", 4294967297), const("s", "a\0b"), const("t", "a\0c")],
        [op("a", "f", "x -"), op("b", "f", "- x"), op("d", "f", "x"), op("e", "f", "x", "e1 e2")],
        [op("a", "sub", "x y"), op("b", "sub", "y x")],
        [op("a", "neg", "x", dont_touch=True), op("b", "neg", "x", dont_touch=True)],
        [op("a", "neg", "x", "v"), op("b", "neg", "x", "v"), op("d", "f", "v"), op("e", "f", "v")],
        [sink("w", ""), op("a", "neg", "x"), op("b", "neg", "x", after="w")],
        [op("if", "if", "c", "", [op("a", "neg", "x")], [op("b", "neg", "x")])],
        [op("l", "if", "c", None, [op("a", "neg", "x")]), op("r", "if", "c", None, [op("b", "neg", "y")])],
        [op("l", "if", "c", None, [op("a", "neg", "x")], []), op("r", "if", "c", None, [], [op("b", "neg", "x")])],
        [op("l", "if", "c", None, [sink("a", "x")]), op("r", "if", "c", None, [sink("b", "x")])],
        [op("l", "if", "c", "", [op("a", "neg", "x")]), op("r", "if", "c", "", [op("b", "neg", "x")]), sink("s", "b")],
        [op("a", "const") | {"value": 1}, op("b", "const") | {"value": 2}],
    ],
)
def test_what_stays_apart(ops, solver):
    result = irlog.analyze(graph(*ops), "cse", solver)
    assert (result.relations["duplicate"], result.output) == ([], graph(*ops))


def test_attributes_compare_by_bits_and_not_by_order(solver):
    source = graph(
        const("m", float("nan")),
        const("n", float("nan")),
        op("a", "f", u=1, v={"i": 1, "j": 2}),
        op("b", "f", v={"j": 2, "i": 1}, u=1),
    )
    assert duplicates(source, solver) == [("n", "m"), ("b", "a")]


def test_result_types_count(solver):
    source = graph(op("a", "cast", "x"), op("b", "cast", "x"), op("d", "cast", "x"))
    assert duplicates(source | {"types": {"a": "i8", "b": "i16", "d": "i8"}}, solver) == [("d", "a")]


def loop(name, operands):
    step = op(f"{name}.step", "add", operands.replace("#", name))
    return op(name, "for", "x", None, block(f"{name}.body", step, arguments=f"{name}i {name}j", yields=step["name"]))


def test_equal_regions_merge_at_any_depth(solver):
    source = graph(
        loop("a", "#i #j"), loop("b", "#j #i"), op("if", "if", "c", "", [loop("d", "#i #j"), sink("s", "d")])
    )
    assert duplicates(source, solver) == [("d", "a")]


def test_the_arguments_of_nested_regions_differ(solver):
    inner = op("inner", "for", "", "", block("inside", op("b", "neg", "j"), arguments="j"))
    source = graph(op("outer", "for", "", "", block("outside", op("a", "neg", "i"), inner, arguments="i")))
    assert duplicates(source, solver) == []


def test_blocks_merge_upward_along_dominance(solver):
    source = graph(
        block("entry", op("a", "neg", "x"), successors="left right"),
        block("join", op("e", "neg", "x"), op("f", "neg", "y")),
        block("left", op("b", "neg", "y"), successors="join"),
        block("right", op("d", "neg", "y"), successors="join"),
        block("unreachable", op("g", "neg", "x"), successors="join"),
    )
    assert duplicates(source, solver) == [("e", "a")]


def test_functions_stay_apart(solver):
    source = document(function("f", const("a", 1)), function("g", const("b", 1)))
    assert duplicates(source, solver) == []


def test_ops_below_a_cycle_merge(solver):
    source = graph(op("u", "f", "t"), op("t", "f", "u"), op("a", "neg", "t"), op("b", "neg", "t"), sink("s", "b"))
    assert operands_of(irlog.analyze(source, "cse", solver).output) == {"u": "t", "t": "u", "a": "t", "s": "a"}


def test_ops_listed_before_their_operands_merge(solver):
    source = graph(sink("s", "b"), op("a", "neg", "k2"), op("b", "neg", "k1"), const("k1", 1), const("k2", 1))
    assert operands_of(irlog.analyze(source, "cse", solver).output) == {"s": "a", "a": "k1", "k1": ""}


def test_one_outcast_gives_its_name_and_another_stays(solver):
    source = graph(op("a", "neg", "x"), sink("s", "a"), op("u", "neg", "x"), op("v", "neg", "x"), outcasts="u v")
    output = irlog.analyze(source, "cse", solver).output
    assert {name: each["results"] for name, each in ops_of(output).items()} == {"a": ["u"], "s": [], "v": ["v"]}
    assert ops_of(output)["s"]["operands"] == ["u"]


def test_what_came_after_a_duplicate_comes_after_the_kept_op(solver):
    source = graph(op("a", "neg", "x"), op("b", "neg", "x"), op("w", "f", effect="write", after="b"))
    assert ops_of(irlog.analyze(source, "cse", solver).output)["w"]["after"] == ["a"]
