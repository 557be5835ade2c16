import pytest
from support.graphs import block, const, graph, op, sink

import irlog
from irlog import Difference, Query


def branch(name, prefix):
    return block(
        name,
        const(f"{prefix}1", 1),
        op(f"{prefix}2", "add", f"l {prefix}1"),
        op(f"{prefix}3", "store", f"g4 {prefix}2", "", effect="write"),
    )


def check(name, text, operands):
    return op(name, "assert", operands, "", effect="write", text=text)


def random(name):
    return op(name, "rand", effect="write")


def load(name):
    return op(name, "load", "p", effect="read")


def loop(name, index_of):
    return op(
        name,
        "for",
        "",
        None,
        [op(f"{name}i", "index", index_of, axis=0), op(f"{name}j", "index", index_of, axis=0)],
        end=4,
    )


def body(name, operands):
    step = op(f"{name}.step", "sub", operands.replace("#", name))
    return op(name, "for", "x", None, block(f"{name}.body", step, arguments=f"{name}i {name}j", yields=step["name"]))


# Each question is S or V, two names, and for a deep one a map: `{}` or `p:r,q:s`.
CASES = [
    (
        [op("g0", "temp", offset=0), op("l", "load", "g0", effect="read"), op("g4", "temp", offset=4), const("one", 1),
         op("if", "if", "one", "", branch("then", "t"), branch("else", "f"))],
        "S t1 f1; S t1 one; S then else", "S g0 g4; S t3 f3",
    ),
    (
        [const("z", 0), const("o", 1), check("a", "a", "z"), check("a2", "a", "z"), check("b", "b", "z"), check("c1", "a", "o"),
         check("d", "a", "z o"), check("d2", "a", "z o"), check("e", "a", "z z")],
        "S a a2; S d d2", "S a b; S a c1; S a d; S d e",
    ),
    (
        [const("one", 1), op("if", "if", "one", "", block("then", random("r1"), op("a1", "add", "one r1")), block("else", random("r2"), op("a2", "add", "one r2")))],
        "S r1 r2; S then else; S a1 a2 {}", "V r1 r2; S a1 a2; V a1 a2 {}; V then else",
    ),
    ([loop("F", "F"), loop("G", "G"), loop("H", "F")], "S Fi Fj; V Fi Fj; S F G; V F G; S Fi Gi {}", "S Fi Gi; S F H"),
    (
        [const("p1", 1), const("q", 2), const("r", 3), const("s", 4), op("a", "add", "p1 q"), op("b", "add", "r s")],
        "S a b p1:r,q:s", "S a b p1:r; S a b; S a b p1:s,q:r",
    ),
    ([op("a", "neg", "x"), op("b", "neg", "y"), op("d", "neg", "x")], "S a b x:y; S a d {}", "S a b {}; S a d x:y"),
    (
        [op("L", "if", "c", "", [sink("s1", "x")]), op("R", "if", "c", "", [sink("s2", "x")], [sink("s3", "y")])],
        "S L.0 R.0", "S L R; S R L; S R.0 R.1",
    ),
    (
        [const("k", 1), const("k1", 1), const("k2", 1), op("a", "add", "k1 k2"), op("b", "add", "k k"), op("d", "add", "k k2"), op("e", "add", "k2 k")],
        "S a b {}; S d b {}", "S b a {}; S b d {}; S b e {}",
    ),
    (
        [op("p1", "GlobalPtr", "x", effect="write", snode="s", activate=True), op("p2", "GlobalPtr", "x", snode="s"),
         op("p3", "GlobalPtr", "x", snode="s2", activate=True), op("p4", "GlobalPtr", "y", snode="s")],
        "V p1 p2; V p2 p1", "S p1 p2; V p1 p3; V p2 p4",
    ),
    (
        [op("a", "RangeAssumption", "x y", low=0, high=4), op("b", "RangeAssumption", "x c", low=1, high=9),
         op("u", "LoopUnique", "x", covers=[1]), op("v", "LoopUnique", "x", covers=[2]),
         op("g", "ArgLoad", is_grad=True), op("h", "ArgLoad", is_grad=False)],
        "V a b; V u v", "S a b; S u v; V g h",
    ),
    (
        [load("l1"), load("l2"), op("a1", "add", "l1 x"), op("a2", "add", "l1 x"), op("a3", "add", "l2 x")],
        "S l1 l2; V l1 l1; V a1 a2; V a1 a2 {}", "V l1 l2; V a1 a3 {}",
    ),
    (
        [const("a", 0.0), const("b", -0.0), const("m", float("nan")), const("n", float("nan")), const("u", 1), const("v", 1.0)],
        "S m n", "S a b; S u v",
    ),
    ([op("a", "f", "x -"), op("b", "f", "- x"), op("d", "f", "x -"), op("e", "f", "x -", dont_touch=True)], "V a d", "S a b; S a e"),
    ([body("a", "#i #j"), body("b", "#i #j"), body("d", "#j #i")], "V a b; V a b {}; S a.body b.body", "S a d; S a d {}; S a.step b.step {}"),
    ([op("s", "split", "x", "l r"), op("t", "split", "x", "l2 r2"), op("a", "f", "l"), op("b", "f", "l2"), op("d", "f", "r2")], "S a b {}", "S a d {}"),
]  # fmt: skip


def query(text):
    question, left, right, *entries = text.split()
    id_map = dict(entry.split(":") for entry in entries[0].split(",") if entry != "{}") if entries else None
    return Query(left, right, id_map, {"S": "same_statements", "V": "same_value"}[question])


@pytest.mark.parametrize(("ops", "true", "false"), CASES)
def test_worked_case(ops, true, false, solver):
    expected = dict.fromkeys(true.split("; "), True) | dict.fromkeys(false.split("; "), False)
    differences = irlog.compare(graph(*ops, dialect="taichi"), list(map(query, expected)), solver)
    assert {text: difference is None for text, difference in zip(expected, differences)} == expected


def test_the_two_functions():
    source = irlog.load(graph(load("l1"), load("l2")))
    assert irlog.same_statements(source, "l1", "l2") is True
    assert irlog.same_value(source, "l1", "l2") is False
    assert irlog.same_value(source, None, None) is True
    assert irlog.same_statements(source, "l1", None) is False


def test_only_taichi_overlooks_attributes():
    assert not irlog.same_value(graph(op("u", "LoopUnique", "x", covers=[1]), op("v", "LoopUnique", "x")), "u", "v")


def test_types_count(solver):
    source = graph(op("a", "cast", "x"), op("b", "cast", "x")) | {"types": {"a": "i8", "b": "i16"}}
    assert irlog.compare(source, [Query("a", "b")], solver) == [Difference("a", "b", "result(0)")]


def test_the_edges_of_a_region_count(solver):
    def region(name, target):
        return op(name, "region") | {"regions": [[block(f"{name}0", successors=f"{name}{target}"), block(f"{name}1")]]}

    differences = irlog.compare(
        graph(region("a", 1), region("b", 1), region("d", 0)), [Query("a", "b"), Query("a", "d")], solver
    )
    assert differences == [None, Difference("a0", "d0", "outline(0)")]


def test_where_they_first_differ(solver):
    source = graph(
        op(
            "if",
            "if",
            "c",
            "",
            block("l", op("l1", "neg", "x"), op("l2", "f", "l1", axis=0), op("l3", "g")),
            block("r", op("r1", "neg", "x"), op("r2", "f", "r1", axis=1), op("r3", "h")),
        ),
        op("a", "f", "x"),
        op("b", "f", "y"),
    )
    assert irlog.compare(source, [Query("l", "r"), Query("a", "b"), Query("l3", "l2")], solver) == [
        Difference("l2", "r2", 'attribute("axis")'),
        Difference("a", "b", 'operands("x","y")'),
        Difference("l3", "l2", "kind"),
    ]


def test_a_long_chain(solver):
    ops = [
        op(f"{side}{i}", "add", f"{side}{i - 1} {side}{i - 1}" if i else "x x") for side in "ab" for i in range(3000)
    ]
    assert irlog.compare(graph(*ops), [Query("a2999", "b2999", {})], solver) == [None]


@pytest.mark.parametrize(
    ("names", "cause"), [(("a", "ghost"), "no op or block 'ghost'"), (("a", "main.entry"), "one is an op")]
)
def test_bad_names(names, cause):
    with pytest.raises(irlog.UsageError, match=cause):
        irlog.same_statements(graph(op("a", "f")), *names)


def test_from_the_command(write, cli):
    path = write("g.json", graph(load("l1"), load("l2"), op("a", "f", "l1 x"), op("b", "f", "l2 y")))
    done = cli(path, "--rules", "equivalence", "--compare", "a", "b", "--map", "x=y", "--format", "csv")
    assert [line.split(",", 2)[2] for line in done.out.splitlines()] == [
        "answer,1,same_statements,a,b,true",
        "answer,2,same_value,a,b,false",
        "first_difference,2,l1,l2,can_vary",
    ]
