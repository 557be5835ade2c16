import random

import numpy as np
import pytest
from support.graphs import block, const, graph, op, ops_of, sink
from support.switches import closed, edges, is_acyclic, partition, random_switches, supported, switch, truth_tables

import irlog
from irlog.edits.contraction import Edge, contract

X, Y = switch("X", "a0", "x"), switch("Y", "a0", "y")


def f(name, operands="", **attrs):
    return op(name, "Op", operands, **attrs)


def host(name, operands):
    return op(name, "Host", operands, unsupported=True)


def clusters(source, solver, **options):
    return partition(irlog.analyze(source, "clusters", solver, **options).relations["cluster"])


@pytest.mark.parametrize(
    ("ops", "expected"),
    [
        ([X, const("A", 1), f("N1", "A X.f"), f("N2", "A X.f")], "A N1 N2"),
        (
            [X, Y, const("k", 1), op("A", "identity", "k"), f("N1", "X.t A"), f("N2", "Y.t A"), f("N3", "N2 A")],
            "k A|N1|N2 N3",
        ),
        ([const("a", 1), const("s", 2), f("r", "a s", static_operands=[1])], "a s r"),
        ([f("a"), f("s", "a"), f("r", "a s", static_operands=[1])], "a s|r"),
        ([f("a"), host("h", "a"), f("b", "a h")], "a|b"),
        ([X, const("a", 1), f("b", "a"), f("c", "a"), f("e", "b c"), f("f", "e X.t")], "a b c e f"),
        (
            [X, f("t", "X.t"), f("f", "X.f"), op("m", "merge", "t f"), f("u", "m"), const("k", 1), f("v", "u k")],
            "t|f|k u v",
        ),
        ([X, switch("W", "X.t", "y"), op("m", "merge", "W.t W.f"), f("u", "X.t"), f("v", "u m")], "u v"),
        ([X, const("a", 1), f("b", "a X.t"), op("m", "merge", "a X.f")], "a|b"),
        ([X, const("a", 1), f("b", "a X.t"), host("h", "a X.t")], "a b"),
        # Order, effects and blocks.
        ([f("a"), host("h", ""), f("b", "a")], "a b"),
        ([f("a"), op("h", "Host", after="a", unsupported=True), op("b", "Op", "a", after="h")], "a|b"),
        ([op("r", "load", effect="read"), sink("w", ""), op("s", "load", "r", effect="read")], "r|s"),
        ([op("r", "load", effect="read"), sink("w", ""), f("s", "r")], "r s"),
        ([f("a"), op("if", "if", "", None, [host("h", "a"), f("i", "a"), f("j", "i")]), f("b", "a if")], "a|i j|b"),
    ],
)
def test_worked_case(ops, expected, solver):
    assert clusters(closed(*ops), solver) == sorted((set(each.split()) for each in expected.split("|")), key=sorted)


def test_a_live_value_is_not_joined_to_one_that_can_die(solver):
    source = closed(X, f("P", "a0 b0"), f("Q", "a0 c0"), f("R", "X.t b0"), f("M", "P Q"), f("D", "Q R"))
    assert not any({"M", "D"} <= each for each in clusters(source, solver))


def test_two_clusters_do_not_wait_for_each_other(solver):
    found = clusters(closed(f("a"), f("b"), host("ha", "a"), host("hb", "b"), f("c", "a hb"), f("d", "b ha")), solver)
    assert ({"a", "c"} in found) != ({"b", "d"} in found)


def test_a_cluster_lies_in_one_block(solver):
    assert clusters(graph(block("p", f("a"), successors="q"), block("q", f("b", "a"))), solver) == [{"a"}, {"b"}]


def test_a_loops_back_edge_is_no_cycle(solver):
    ops = [
        op("e", "enter", "a0"),
        op("m", "merge", "e n"),
        f("go", "m"),
        switch("s", "m", "go"),
        f("a", "s.t"),
        f("b", "a"),
    ]
    assert clusters(closed(*ops, op("n", "next_iteration", "b")), solver) == [{"a", "b"}, {"go"}]


@pytest.mark.parametrize("seed", range(30))
def test_random_clusters_are_safe_acyclic_and_maximal(seed, solver):
    source = random_switches(seed, 30)
    ops, pairs, found = ops_of(source), edges(source), clusters(source, solver)
    before, after = truth_tables(source), truth_tables(source, found)
    home = {name: cluster for cluster in found for name in cluster}
    outcasts = set(source["functions"][0]["outcasts"])
    static = {
        (src, dst)
        for src, dst in pairs
        if ops[dst]["attrs"].get("static_operands")
        and ops[dst]["operands"][0] in ops[src]["results"]
        and ops[src]["kind"] != "const"
    }

    def is_valid(candidate):
        return is_acyclic(pairs, candidate) and not any({src, dst} <= each for src, dst in static for each in candidate)

    assert set(home) == {name for name in ops if supported(ops[name])}
    assert is_valid(found)
    assert all(before[name] == after[name] for name in ops if name not in home or name in outcasts)
    for src, dst in pairs:
        if src in home and dst in home and home[src] != home[dst]:
            readers = {later for earlier, later in pairs if earlier in home[src]} - home[src]
            sinks = all(after[each] == after[dst] and ops[each]["kind"] not in ("switch", "merge") for each in readers)
            if after[src] == after[dst] or (all(after[src]) and sinks and not home[src] & outcasts):
                assert not is_valid(
                    [each for each in found if each not in (home[src], home[dst])] + [home[src] | home[dst]]
                )


@pytest.mark.parametrize("seed", range(30))
def test_contraction_is_maximal_on_larger_graphs(seed):
    rng, size = random.Random(seed), 90
    label = rng.sample(range(size), size)
    kinds = {
        (label[max(0, later - rng.randint(1, rng.choice([4, 60])))], label[later]): rng.choices(list(Edge), [3, 8, 1])[
            0
        ]
        for later in range(1, size)
        for _ in range(rng.randint(0, 3))
    }
    leader = contract(
        np.arange(size, dtype=np.int32), np.array([(*pair, kind) for pair, kind in kinds.items()], np.int32)
    )
    found = partition(enumerate(leader.tolist()))
    home = {node: cluster for cluster in found for node in cluster}

    def is_valid(candidate):
        apart = [pair for pair, kind in kinds.items() if kind == Edge.APART]
        return is_acyclic(kinds, candidate) and not any({*pair} <= each for pair in apart for each in candidate)

    assert is_valid(found)
    for (a, b), kind in kinds.items():
        if kind == Edge.WANTED and home[a] != home[b]:
            assert not is_valid([each for each in found if each not in (home[a], home[b])] + [home[a] | home[b]])


def test_a_with_file_says_what_a_back_end_supports(write, solver):
    source = closed(f("a"), op("s", "softmax", "a"), f("b", "s"), op("w", "store", "b", effect="write"))
    assert clusters(source, solver) == [{"a", "s", "b"}]
    assert clusters(source, solver, with_rules=write("but.lp", 'unsupported_kind("softmax").')) == [{"a"}, {"b"}]
    assert clusters(source, solver, with_rules=write("only.lp", 'supported_kind("Op"; "store").')) == [
        {"a"},
        {"b", "w"},
    ]


def test_min_size_and_the_written_attribute(solver):
    source = closed(const("k", 1), op("i", "identity", "k"), f("a", "i"), host("h", "a"), f("b", "h"), f("d", "b"))
    whole = irlog.analyze(source, "clusters", solver).output
    result = irlog.analyze(whole, "clusters", solver, constants={"min_size": 2})
    assert [each["attrs"].get("cluster") for each in ops_of(whole).values()] == ["k", "k", "k", None, "b", "b"]
    assert [each["attrs"].get("cluster") for each in ops_of(result.output).values()] == [
        None,
        None,
        None,
        None,
        "b",
        "b",
    ]
    assert result.relations == {"cluster": [("b", "b"), ("d", "b")]}


def test_clusters_come_last(solver):
    with pytest.raises(irlog.PlanError, match="make the clusters last"):
        irlog.analyze(closed(f("a"), f("b"), f("d", "a b")), ["clusters", "cse"], solver)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ('assign_cluster(Op, 1) :- kind(Op, "Op").', "makes a cycle"),
        ("assign_cluster(Op, 1..2) :- op(Op).", "in two clusters"),
        ('contract_edge(A, B, 0) :- op_name(A, "b"), op_name(B, "a").', "is not an edge"),
    ],
)
def test_bad_groupings_are_refused(rules, message, write, solver):
    with pytest.raises(irlog.PlanError, match=message):
        irlog.analyze(closed(f("a"), host("h", "a"), f("b", "a h")), write("r.lp", rules), solver)
