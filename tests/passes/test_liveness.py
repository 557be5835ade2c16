import pytest
from support.graphs import block, document, function, graph, names, op, ops_of, sink

import irlog


def parse(text, outcasts):
    """`a: i->t` is an op; `a!` is pinned, `a@G` belongs to another function, and `after b` orders it."""
    functions = {"main": []}
    for statement in text.split("; "):
        label, rest = statement.split(": ")
        flow, _, after = rest.partition(" after ")
        operands, results = (side.replace(",", " ") for side in flow.split("->"))
        name, _, owner = label.rstrip("!").partition("@")
        pinned = {"dont_touch": True} if label.endswith("!") else {}
        functions.setdefault(owner or "main", []).append(op(name, "f", operands, results, after=after, **pinned))
    main = function("main", *functions.pop("main"), incasts="i", outcasts=outcasts)
    return document(main, *(function(name, *ops) for name, ops in functions.items()))


@pytest.mark.parametrize(
    ("text", "outcasts", "deleted"),
    [
        ("a: i->t; b: i->o", "o", "a"),
        ("a: i->t; b: t->u; c: i->o", "o", "a b"),
        ("a: i->t; b!: t->u; c: u->w", "", "c"),
        ("a: i->t; b: i->t; c: t->o; d: i->o", "o", ""),
        ("a: i->t,u; b: t->o; c: u->w; d: i->u", "o", "c d"),
        ("a: i->t; g@G: t->u; b: u->o", "o", ""),
        ("a: i->t; g@G: t->o", "o", ""),
        ("a: u->t; b: t->u; c: i->o", "o", "a b"),
        ("a: i->t; b: i->o after a", "o", "a"),
    ],
)
def test_worked_case(text, outcasts, deleted, solver):
    source = parse(text, outcasts)
    result = irlog.analyze(source, "liveness", solver)
    assert names(result.relations["dead"]) == deleted.split()
    assert ops_of(result.output).keys() == ops_of(source).keys() - set(deleted.split())
    assert result.output["functions"][0]["incasts"] == ["i"]


@pytest.mark.parametrize(("text", "live"), [("a: i->t; g@G: t->u; b: u->o", "b"), ("a: i->t; g@G: t->o", "a g")])
def test_live_in_follows_only_the_functions_own_producers(text, live, solver):
    result = irlog.analyze(parse(text, "o"), "liveness", solver, show="live_in")
    assert result.relations["live_in"] == [("main", name) for name in live.split()]


def test_effects(solver):
    source = graph(op("a", "f", "x"), op("w", "f", "a", effect="write"), op("r", "f", "x", effect="read"))
    assert irlog.analyze(source, "liveness", solver).relations["dead"] == [("r",)]


@pytest.mark.parametrize(("flag", "dead"), [(True, []), (1, []), (False, ["a"]), (0, ["a"]), (None, ["a"])])
def test_dont_touch_is_a_truth_value(flag, dead, solver):
    assert names(irlog.analyze(graph(op("a", "f", dont_touch=flag)), "liveness", solver).relations["dead"]) == dead


def test_a_region_keeps_its_roots_yields_and_captures(solver):
    source = graph(
        op("a", "f", "x"),
        op("b", "f", "y"),
        op("unused", "f", "c"),
        op("printing", "if", "c", "", [op("junk", "f", "unused"), sink("out", "a")]),
        op("giving", "if", "c", None, block("body", op("inner", "f", "b"), yields="inner")),
        op("idle", "if", "c", None, block("idle body", op("idler", "f", "x"), yields="idler")),
        outcasts="giving",
    )
    assert names(irlog.analyze(source, "liveness", solver).relations["dead"]) == ["unused", "junk", "idle", "idler"]


@pytest.mark.parametrize(
    ("middle", "expected"),
    [
        ([op("d", "f", after="w")], ["w"]),
        ([op("d", "f", "w")], ["w"]),
        ([op("e", "f", after="w"), op("d", "f", "e")], ["w"]),
        ([op("d", "if", "c", None, [op("e", "f", after="w")])], ["w"]),
        ([op("d", "f", "x")], []),
    ],
)
def test_the_order_through_a_deleted_op_stays(middle, expected, solver):
    source = graph(op("w", "f", effect="write"), *middle, op("last", "f", effect="write", after="d"))
    ops = ops_of(irlog.analyze(source, "liveness", solver).output)
    assert list(ops) == ["w", "last"]
    assert ops["last"]["after"] == expected
