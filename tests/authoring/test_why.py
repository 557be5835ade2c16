import json
import re

import pytest
from support.graphs import graph, op, sink
from support.manual import ROOT
from support.random_graphs import random_graph

import irlog
from irlog.program import library

SOURCE = graph(op("a", "neg", "x"), op("b", "neg", "a"), op("d", "abs", "a"), outcasts="b")
RULES = """\
live(Op) :- outcast(Value), result(Op, _, Value).
live(Op) :- live(Reader), operand(Reader, _, Value), result(Op, _, Value).
dead(Op) :- op(Op), not live(Op).
busy(Value, N) :- result(_, _, Value), N = #count { Op : operand(Op, _, Value) }, N > 1.
"""


@pytest.fixture
def why(write, solver, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda atom, rules=RULES, source=SOURCE: (
        irlog.analyze(source, write("r.lp", rules).name, solver).why(atom).split("\n")
    )


def test_a_proof(why):
    assert why('live("a")') == [
        'live("a")  r.lp:2',
        '├─ live("b")  r.lp:1',
        '│  ├─ outcast("b")  (a fact)',
        '│  └─ result("b",0,"b")  (a fact)',
        '├─ operand("b",0,"a")  (a fact)',
        '└─ result("a",0,"a")  (a fact)',
    ]


def test_negation_shows_where_each_rule_fails(why):
    assert why('dead("d")') == [
        'dead("d")  r.lp:3',
        '├─ op("d")  (a fact)',
        '└─ not live("d")',
        '   ├─ r.lp:1: outcast("d") is not a fact',
        '   └─ r.lp:2: operand(Reader,_,"d") is not a fact',
    ]
    assert why('dead("b")')[:3] == [
        'dead("b") does not hold',
        '└─ r.lp:3: not live("b") fails',
        '   └─ live("b")  r.lp:1',
    ]


def test_aggregates(why):
    assert why('busy("a", _)')[2:] == ['├─ #count { Op : operand(Op,_,"a") } = 2', "└─ 2 > 1"]
    assert why('busy("b", _)') == ['busy("b",_) does not hold', "└─ r.lp:4: 0 > 1 fails"]


def test_a_proof_does_not_go_round_a_cycle(why):
    source = graph(op("a", "f", "b"), op("b", "f", "a"), op("out", "f", "b"), outcasts="out")
    assert re.findall(r"live\(\"(\w+)", "\n".join(why('live("a")', source=source))) == ["a", "b", "out"]


def test_a_long_chain_is_folded(why):
    lines = why(
        'live("n0")',
        source=graph(*(op(f"n{i}", "f", f"n{i - 1}" if i else "x") for i in range(2000)), outcasts="n1999"),
    )
    assert len(lines) < 15
    assert any("1,997 more steps" in line for line in lines)
    assert any('outcast("n1999")' in line for line in lines)


def test_arithmetic_and_stated_facts(why):
    assert why("n(2)", "n(0). n(X+1) :- n(X), X < 5.") == [
        "n(2)  r.lp:1",
        "├─ n(1)  r.lp:1",
        "│  ├─ n(0)  (a fact)",
        "│  └─ 0 < 5",
        "└─ 1 < 5",
    ]


def test_a_choice(write):
    result = irlog.analyze(SOURCE, write("r.lp", "{ pick(Op) : op(Op) } = 1. #maximize { Op : pick(Op) }."))
    assert result.why('pick("d")').endswith('op("d")  (a fact)')
    assert result.why('pick("a")').endswith("allows it, but it was not chosen")


CASES = {
    "liveness": (random_graph(3), {}),
    "identity": (random_graph(3), {}),
    "cse": (random_graph(3), {}),
    "simplify": (random_graph(3), {"show": ["delete", "merge"]}),
    "markers": (ROOT / "examples/trace.json", {}),
    "equivalence": (
        ROOT / "examples/branches.json",
        {"given": {"query": [(1, irlog.facts.terms.Symbol("same_value"), "then", "else")]}},
    ),
    "deadness": (ROOT / "examples/switches.json", {}),
    "clusters": (ROOT / "examples/switches.json", {}),
    "loops": (ROOT / "examples/loops.json", {"constants": {"exit_point": "header"}}),
}


@pytest.mark.parametrize("rules", library.passes())
def test_every_shipped_pass(rules, solver):
    source, options = CASES[rules]
    result = irlog.analyze(source, rules, solver, **options)
    assert any(result.relations.values())
    for name, rows in result.relations.items():
        proof = result.why(f"{name}({','.join('_' * len(result.passes[0].headings[name]))})").split("\n")
        assert 1 < len(proof) < 45
        assert re.search(r"\.lp:\d+$" if rows else "does not hold$", proof[0])


def test_it_explains_a_run_that_failed(write, cli):
    rules = write("r.lp", 'delete(Op) :- kind(Op, "neg").')
    done = cli(
        write("g.json", graph(op("a", "neg"), sink("s", "a"))),
        "--rules",
        rules,
        "--why",
        'delete("a")',
        "--format",
        "json",
    )
    assert done.status == 1
    assert json.loads(done.out)["why"]['delete("a")'].endswith('kind("a","neg")  (a fact)')


@pytest.mark.parametrize(
    ("atom", "cause"),
    [
        ('live("ghost")', "no op 'ghost'"),
        ("live(a)", "must be an op"),
        ('liev("a")', "did you mean live/1"),
        ("live(", "cannot read"),
        ("1 < 2", "one atom"),
    ],
)
def test_bad_questions(atom, cause, why):
    with pytest.raises(irlog.UsageError, match=cause):
        why(atom)


def test_ordinary_runs_load_none_of_it(write, run, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    imported = run(write("g.json", SOURCE), "--rules", "simplify").stderr
    assert "irlog.passes" in imported
    assert not re.search(r"irlog\.(inquiry|pictures)|torch|xdsl|llvmlite|\bonnx\b", imported)
