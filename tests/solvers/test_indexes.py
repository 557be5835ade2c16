"""An index's layout follows from how far apart the ids are, and must never show in an answer."""

import random

import pytest

import irlog

RULES = """
path(X, Y) :- edge(X, Y).
path(X, Z) :- path(X, Y), path(Y, Z).
path(X, -7) :- seed(X), edge(X, _).
odd(Y, X) :- edge(X, Y).
even(Z, X) :- odd(Y, X), edge(Y, Z).
odd(Z, X) :- even(Y, X), edge(Y, Z).
next(X + 1) :- seed(X).
next(Y) :- next(X), edge(X, Y).
missed(X, Y) :- seed(X), seed(Y), not path(X, Y).
beside(X) :- edge(X, _), not edge(X - 1, _), not seed(X + 1).
named("first") :- seed(_).
named(Y) :- named(_), edge(_, Y).
fan(X, N) :- seed(X), N = #count { Y : path(X, Y); Y : odd(X, Y) }.
"""
SPACINGS = {
    "dense": lambda node: node,
    "negative": lambda node: -node,
    "offset": lambda node: 2**31 - 2 - node,
    "spaced": lambda node: 25 * node,
    "sparse": lambda node: node * 8_000_009 - 2**30,
    "boxed": lambda node: node - 2**30 - 100,
}


@pytest.mark.parametrize("spacing", SPACINGS)
@pytest.mark.parametrize("nodes", [3, 200])
def test_the_answer_is_clingos(spacing, nodes, write, tmp_path):
    rng, name = random.Random(nodes), SPACINGS[spacing]
    edges = [(rng.randrange(nodes), rng.randrange(nodes)) for _ in range(nodes * 5 // 4)]
    write("facts/edge.facts", "".join(f"{name(source)}\t{name(target)}\n" for source, target in edges))
    write("facts/seed.facts", "".join(f"{name(node)}\n" for node in range(-4, nodes + 4, 2) if name(node) < 2**31))
    native, clingo = (
        irlog.analyze(tmp_path / "facts", write("rules.lp", RULES), solver).relations for solver in ("native", "clingo")
    )
    assert len(native["path"]) >= nodes
    assert native == clingo
