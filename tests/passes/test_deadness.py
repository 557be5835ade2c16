import pytest
from support.graphs import const, graph, op, ops_of
from support.switches import closed, edges, random_switches, supported, switch, truth_tables

import irlog

X, Y, Z = switch("X", "a0", "x"), switch("Y", "a0", "y"), switch("Z", "a0", "z")
CLASSES = """
#include "deadness.lp".
first(Alive, First) :- alive_if(_, Alive), First = #min { Op : alive_if(Op, Alive) }.
class(Op, First) :- alive_if(Op, Alive), first(Alive, First).
#show class/2.
"""


@pytest.fixture
def classes(write, solver):
    """For each op, the first that has the same predicate."""
    return lambda source: dict(irlog.analyze(source, write("classes.lp", CLASSES), solver).relations["class"])


def all_of(name, operands):
    return op(name, "f", operands)


def any_of(name, operands):
    return op(name, "merge", operands)


def variable(name, condition, frame="f", start="a0", step=()):
    """A loop variable. `step` are ops from `NAME.s.t` to `NAME.new`."""
    return [
        op(f"{name}.enter", "enter", start, frame=frame),
        op(name, "merge", f"{name}.enter {name}.next"),
        switch(f"{name}.s", name, condition),
        op(f"{name}.exit", "exit", f"{name}.s.f"),
        *(step or [all_of(f"{name}.new", f"{name}.s.t")]),
        op(f"{name}.next", "next_iteration", f"{name}.new"),
    ]


@pytest.mark.parametrize(
    ("equal", "ops"),
    [
        (True, [all_of("u", "X.t Y.f"), all_of("v", "Y.f X.t")]),
        (True, [any_of("u", "X.t Y.f"), any_of("v", "Y.f X.t")]),
        (True, [all_of("p", "X.t Y.t"), all_of("u", "p Z.t"), all_of("q", "Y.t Z.t"), all_of("v", "X.t q")]),
        (True, [any_of("p", "X.t Y.t"), any_of("u", "p Z.t"), any_of("q", "Y.t Z.t"), any_of("v", "X.t q")]),
        (
            True,
            [
                any_of("p", "X.t Y.t"),
                all_of("u", "p Z.t"),
                all_of("q", "X.t Z.t"),
                all_of("r", "Y.t Z.t"),
                any_of("v", "q r"),
            ],
        ),
        (True, [any_of("u", "X.t X.f"), const("v", 1)]),
        (
            True,
            [*(all_of(a + b, f"X.{a} Y.{b}") for a in "tf" for b in "tf"), any_of("u", "tt tf ft ff"), const("v", 1)],
        ),
        (True, [op("i", "identity", "x"), switch("I", "b0", "i"), all_of("u", "I.t"), all_of("v", "X.t")]),
        (True, [const("k", True), switch("K", "b0", "k"), all_of("u", "K.t"), const("v", 1)]),
        (True, [const("k", False), switch("K", "b0", "k"), all_of("u", "K.t"), all_of("v", "X.t X.f")]),
        (True, [op("u", "control_trigger", "X.t"), const("v", 1)]),
        (True, [all_of("w", "X.t"), op("u", "f", after="w"), const("v", 1)]),
        (False, [all_of("u", "X.t"), all_of("v", "X.f")]),
        (False, [op("u", "recv"), op("v", "recv")]),
        (True, [*variable("u", "go"), op("go", "less", "u"), *variable("v", "go")]),
        (False, [*variable("u", "go"), op("go", "less", "u"), *variable("v", "on"), op("on", "less", "v")]),
        (False, [*variable("u", "x"), *variable("v", "x", frame="g")]),
        (False, [*variable("u", "x"), *variable("v", "x", start="Y.t")]),
        # A value that a condition can stop does not go round with the other.
        (False, [*variable("u", "x"), *variable("v", "x", step=[all_of("v.new", "v.s.t Y.t")])]),
        (
            True,
            [*variable("u", "x"), *variable("v", "x", step=[switch("W", "v.s.t", "y"), any_of("v.new", "W.t W.f")])],
        ),
        (
            True,
            [
                *variable("u", "x"),
                *variable("v", "x", step=[*variable("w", "y", "inner", "v.s.t"), all_of("v.new", "w.exit")]),
            ],
        ),
    ],
)
def test_predicates(equal, ops, classes):
    found = classes(closed(X, Y, Z, *ops))
    assert (found["u"] == found["v"]) == equal


@pytest.mark.parametrize("seed", range(25))
def test_predicates_and_verdicts_are_exact(seed, classes, solver):
    source = random_switches(seed)
    ops, tables, pairs = ops_of(source), truth_tables(source), edges(source)
    assert classes(source) == {name: next(first for first in ops if tables[first] == tables[name]) for name in ops}

    def allowed(src, dst):
        readers = [later for earlier, later in pairs if earlier == src]
        sinks = all(tables[each] == tables[dst] and ops[each]["kind"] not in ("switch", "merge") for each in readers)
        return tables[src] == tables[dst] or (all(tables[src]) and sinks)

    relations = irlog.analyze(source, "deadness", solver).relations
    candidates = {pair for pair in pairs if all(supported(ops[name]) for name in pair)}
    assert set(relations["contractible"]) == {pair for pair in candidates if allowed(*pair)}
    assert sorted(row[:2] for row in relations["refused"]) == sorted(pair for pair in candidates if not allowed(*pair))


@pytest.mark.parametrize(
    ("ops", "outcasts", "reason"),
    [
        ([all_of("s", "Y.t")], "", "different_predicates"),
        ([all_of("s", ""), any_of("m", "s")], "", "feeds_control_flow"),
        ([all_of("s", "")], "s", "produces_outcast"),
        ([op("s", "f", dont_touch=True)], "", "has_effect"),
        ([all_of("s", ""), op("h", "f", "s", unsupported=True)], "", "needed_elsewhere"),
    ],
)
def test_reasons(ops, outcasts, reason, solver):
    source = graph(X, Y, *ops, all_of("d", "s X.t"), incasts="a0 x y", outcasts=outcasts)
    assert irlog.analyze(source, "deadness", solver).relations["refused"] == [("s", "d", reason)]


def test_formulas_use_the_graphs_own_names(solver):
    ops = [
        any_of("p", "X.t Y.f"),
        all_of("u", "p Z.t"),
        all_of("never", "X.t X.f"),
        op("r", "recv", "X.f"),
        *variable("i", "x"),
    ]
    ops += [all_of("same", "X.t Y.t"), all_of("none", "X.f Y.f"), any_of("agree", "same none")]
    formulas = dict(irlog.analyze(closed(X, Y, Z, *ops), "deadness", solver).relations["alive_when"])
    assert {name: formulas[name] for name in ("u", "never", "r", "i.new", "agree")} == {
        "u": "(x | !y) & z",
        "never": "false",
        "r": "!x & received(r)",
        "i.new": "x & loop(i)",
        "agree": "x & y | !x & !y",
    }
    assert "X" not in formulas


def test_deep_nesting_gives_a_short_formula(solver):
    ops = [switch(f"s{i}", f"s{i - 1}.t" if i else "a0", f"c{i}") for i in range(1500)]
    source = closed(*ops, all_of("u", "s1499.t"), incasts="a0 " + " ".join(f"c{i}" for i in reversed(range(1500))))
    formulas = dict(irlog.analyze(source, "deadness", solver).relations["alive_when"])
    assert formulas["u"] == " & ".join(["...", *(f"c{i}" for i in range(1492, 1500))])


def test_a_cycle_outside_a_loop_frame_is_an_error(solver):
    with pytest.raises(irlog.GraphFaultError, match=r'cycle_outside_a_loop_frame\("u"\)'):
        irlog.analyze(closed(any_of("u", "a0 v"), all_of("v", "u")), "deadness", solver)


def test_control_flow_cannot_be_supported(write, solver):
    with pytest.raises(irlog.GraphFaultError, match=r'control_flow_cannot_be_supported\("X"\)'):
        irlog.analyze(closed(X), "deadness", solver, with_rules=write("w.lp", 'supported_kind("switch").'))
