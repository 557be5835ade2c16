"""pyDatalog, for users' queries and as a third opinion."""

import pytest
from pyDatalog import pyDatalog
from support.graphs import graph, op
from support.random_graphs import random_graph

import irlog

SOURCE = graph(op("a", "neg", "x"), op("b", "abs", "a"), op("d", "neg", "b"), outcasts="b")


def test_facts_relations_and_rules():
    engine = irlog.analyze(SOURCE, "liveness").datalog()
    engine.load(
        "feeds(A, B) <= result(A, I, V) & operand(B, J, V)\nreaches(A, B) <= feeds(A, B)\nreaches(A, C) <= feeds(A, B) & reaches(B, C)"
    )
    assert engine.ask("dead(Op) & kind(Op, Kind)") == [("d", "neg")]
    assert engine.ask("reaches('a', Op) & live(Op)") == [("b",)]
    assert engine.ask("edge(A, B)") == []


def test_no_state_leaks():
    pyDatalog.clear()
    pyDatalog.assert_fact("dead", "mine")
    first, second = (
        irlog.analyze(SOURCE, "liveness").datalog(),
        irlog.analyze(graph(op("z", "f")), "liveness").datalog(),
    )
    first.load("extra(X) <= dead(X)")
    assert (second.ask("dead(X)"), first.ask("extra(X)")) == ([("z",)], [("d",)])
    with pytest.raises(irlog.UsageError, match="extra"):
        second.ask("extra(X)")
    assert pyDatalog.ask("dead(X)").answers == [("mine",)]


@pytest.mark.parametrize("seed", range(6))
def test_a_third_opinion(seed):
    source = random_graph(seed)
    result = irlog.analyze(source, "liveness")
    engine = result.datalog()
    engine.load("""
        pinned(Op) <= attr(Op, 'dont_touch', 'true')
        alive(Op) <= pinned(Op)
        alive(Op) <= op_effect(Op, 'write')
        alive(Op) <= outcast(V) & result(Op, I, V)
        alive(Op) <= alive(Reader) & operand(Reader, I, V) & result(Op, J, V)
        alive(Op) <= alive(Owner) & block_owner(B, Owner) & block_yield(B, I, V) & result(Op, J, V)
        alive(Op) <= alive(Inner) & op_owner(Inner, Op)
        copy(V, W) <= kind(Op, 'identity') & op_effect(Op, 'none') & ~pinned(Op) & result(Op, 0, V) & operand(Op, 0, W)
        copied(V) <= copy(V, W)
        root(V, R) <= copy(V, R) & ~copied(R)
        root(V, R) <= copy(V, W) & root(W, R)
    """)
    assert set(engine.ask("op(Op)")) - set(engine.ask("alive(Op)")) == set(result.relations["dead"])
    assert set(engine.ask("root(V, R)")) == set(irlog.analyze(source, "identity").relations["forwards"])
