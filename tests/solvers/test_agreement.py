"""The native solver means what clingo means."""

import pytest
from support.graphs import graph
from support.random_programs import random_program

import irlog


def relations(rules, solver):
    return irlog.analyze(graph(), rules, solver).relations


@pytest.mark.parametrize("seed", range(40))
def test_random_stratified_programs(seed, write):
    rules = write("random.lp", random_program(seed))
    assert relations(rules, "native") == relations(rules, "clingo")


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ("n(7;-7). r(X/2, X\\2, X/0) :- n(X). r(X/2, X\\2, 0) :- n(X).", [(-3, -1, 0), (3, 1, 0)]),
        ("n(2147483647). r(X+1, X*X, -X-1) :- n(X).", [(-(2**31), 1, -(2**31))]),
        ("n(0;2). r(X, X**(-1)) :- n(X). r(X, X**10) :- n(X).", [(0, 0), (2, 0), (2, 1024)]),
        ("n(2147483647;5). r(S) :- S = #sum { X : n(X) }, #sum { X : n(X) } > 0.", [(-2147483644,)]),
        ("n(1,a;1,b;2,a). r(S,T) :- S = #sum { X : n(X,_) }, T = #sum { X,Y : n(X,Y) }.", [(3, 4)]),
        ("n(1). r(A,B) :- A = #min { X : n(X), X > 1 }, B = #max { X : n(X), X > 1 }.", [("#sup", "#inf")]),
        (
            'n(9;z;"a";f(0)). r(X,Y) :- n(X), Y = #min { Z : n(Z), Z > X }, Y != #sup.',
            [(9, "z"), ("z", "a"), ("a", "f(0)")],
        ),
        ("r(0). r(X+1) :- r(X), #count { Y : Y = 1..3, Y > X } > 0.", [(0,), (1,), (2,), (3,)]),
        ("n(1..6). r(X) :- n(2*X+1).", [(0,), (1,), (2,)]),
        ("n(1..5). r(X) :- n(X), 1 < X < 4.", [(2,), (3,)]),
        ("n(1..3). m(1..2). r(X) :- n(X), m(Y) : n(Y), Y <= X.", [(1,), (2,)]),
        ("n(1..3). r(N) :- N = { n(X) : n(X+1); n(1) }.", [(2,)]),
        (
            "e(1,2;2,3;3,1;4,4). r(X,Y) :- e(X,Y). r(X,Z) :- r(X,Y), r(Y,Z), X != Z, X < 2.",
            [(1, 2), (1, 3), (2, 3), (3, 1), (4, 4)],
        ),
        ("e(1,1;1,2). r(X) :- e(X,X).", [(1,)]),
        ("n(f(1,2,3,4)). r(D,C,B,A) :- n(f(A,B,C,D)).", [(4, 3, 2, 1)]),
        ("#const a = b+1. #const b = 2. r(a).", [(3,)]),
        ("n(1). :- n(2). r :- n(1), #true.", [()]),
    ],
)
def test_worked_programs(program, expected, solver, write):
    assert relations(write("rules.lp", program), solver)["r"] == expected


def test_a_violated_constraint_is_an_error(solver, write):
    with pytest.raises(irlog.GraphFaultError, match="no answer set"):
        relations(write("rules.lp", "n(1). :- n(X), X > 0."), solver)


def test_tables_grow_past_any_guess(write):
    rules = write(
        "rules.lp",
        "n(0, z). n(X+1, s(T)) :- n(X, T), X < 200000. m(X*1024) :- n(X, _). r(N) :- N = #count { X : m(X) }. #show r/1.",
    )
    assert relations(rules, "native") == {"r": [(200001,)]}


def test_a_term_too_deep_to_print_is_an_error(solver, write):
    rules = write("rules.lp", "n(0, z). n(X+1, s(T)) :- n(X, T), X < 1000. r(T) :- n(1000, T). #show r/1.")
    with pytest.raises(irlog.RuleError, match="nested more than"):
        relations(rules, solver)
