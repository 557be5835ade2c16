import os
from pathlib import Path

import pytest
from support.graphs import const, graph

import irlog
from irlog.solvers.choice import NATIVE_FROM

LARGE = graph(*(const(f"k{number}", number) for number in range(NATIVE_FROM)))


def test_auto_goes_by_size():
    assert irlog.analyze(graph(const("k", 1)), "liveness").passes[0].solver == "clingo"
    assert irlog.analyze(LARGE, "liveness").passes[0].solver == "native"


@pytest.mark.parametrize(
    ("rule", "why"),
    [
        ("{ r(1) } = 1.", "a choice"),
        ("r(1); r(1) :- n(1).", "a disjunction"),
        ("r(1) :- not s(1). s(1) :- not r(1), n(2).", "depends on itself"),
        ("r(1) :- n(1), #count { X : r(X) } >= 0.", "depends on itself"),
        (":~ n(X). [X] r(1).", "optimisation"),
        ("-s(1). r(X) :- -s(X).", "classical negation"),
        ("r(X) :- 0 < X < 2.", "gets its value"),
    ],
)
def test_what_only_clingo_can_run(rule, why, write):
    rules = write("rules.lp", f"n(1) :- op(_).\n{rule}\n#show r/1.")
    with pytest.raises(irlog.NotNativeError, match=rf"rules.lp:2:\d+: .*{why}"):
        irlog.analyze(LARGE, rules, "native")
    result = irlog.analyze(LARGE, rules)
    assert (result.passes[0].solver, result.relations) == ("clingo", {"r": [(1,)]})


def test_the_optimum_is_used(write):
    rules = write("rules.lp", "{ r(1..9) } = 2. #maximize { X : r(X) }.")
    assert irlog.analyze(graph(), rules).relations["r"] == [(8,), (9,)]


def test_an_unshown_rule_can_still_rule_out_every_answer(write):
    with pytest.raises(irlog.GraphFaultError, match="no answer set"):
        irlog.analyze(graph(), write("rules.lp", "r(1). odd :- not odd. #show r/1."))


def test_code_is_cached_and_a_damaged_cache_is_rebuilt(write, run, tmp_path, monkeypatch):
    monkeypatch.setenv("IRLOG_CACHE", str(tmp_path / "cache"))
    arguments = write("g.json", graph(const("k", 1))), "--rules", "liveness", "--solver", "native", "--format", "csv"
    expected = run(*arguments).stdout
    entries = {path: path.read_bytes() for path in Path(os.environ["IRLOG_CACHE"]).iterdir()}
    written = {path: path.stat().st_mtime_ns for path in entries}
    assert expected.endswith("dead,k\n")
    assert run(*arguments).stdout == expected
    assert {path: path.stat().st_mtime_ns for path in entries} == written
    for path, content in entries.items():
        path.write_bytes(content[:-9] + bytes(9 * [0xCC]))
    assert run(*arguments).stdout == expected
    assert not any(path.read_bytes().endswith(bytes(9 * [0xCC])) for path in entries)


def test_below_a_search_the_native_solver_does_the_rest(write):
    rules = """
        #include "cse.lp".
        small(Op) :- attr(Op, "value", V), V < 3, not duplicate(Op, _).
        { pick(Op) : small(Op) } = 1.  #maximize { V : pick(Op), attr(Op, "value", V) }.
        left(Op) :- small(Op), not pick(Op).
        #show pick/1. #show left/1. #show small/1.
    """
    clock = irlog.clock.Clock(profile=True)
    result = irlog.analyze(LARGE, write("r.lp", rules), clock=clock)
    assert result.relations == {"pick": [("k2",)], "left": [("k0",), ("k1",)], "small": [("k0",), ("k1",), ("k2",)]}
    assert {"small/1", "left/1, pick/1"} <= {relations for _, relations, _ in clock.profile}


def test_deep_terms_below_a_search(write):
    rules = (
        "n(0,z). n(X+1,s(T)) :- n(X,T), X < 500, op(_). { pick(X) } :- n(X,T), T = s(z). :- not pick(1). #show pick/1."
    )
    assert irlog.analyze(LARGE, write("r.lp", rules)).relations == {"pick": [(1,)]}


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("n(1..9). r(X,Y) :- n(X), n(Y), X < Y.", "clingo"),
        ("n(1..500). r(X) :- n(X).", "clingo"),
        ("n(1..500). r(X) :- n(X), n(Y), X = 2*Y.", "native"),
        ("r(0). r(X+1) :- r(X), X < 5.", "native"),
    ],
)
def test_auto_expects_more_rows_from_joins_and_counting(rules, expected, write):
    assert irlog.analyze(graph(), write("r.lp", rules)).passes[0].solver == expected


def test_a_sum_that_clingo_cannot_hold_is_named(write):
    rules = write("r.lp", "{ n(2000000000; 2000000001; 2000000002) }. r :- #sum { X : n(X) } > 2100000000.")
    with pytest.raises(irlog.RuleError, match=r"r\.lp: a sum adds up to more than"):
        irlog.analyze(graph(), rules)
