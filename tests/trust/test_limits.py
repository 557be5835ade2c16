"""Rules that never end, inputs that are too much, and files that reach too far."""

import json
import random
import resource

import pytest
from support.graphs import block, const, graph, op
from support.manual import ROOT
from support.random_graphs import random_graph

import irlog


def capped(megabytes):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    return {"preexec_fn": cap}


def test_a_rule_that_never_ends_is_stopped_by_default(write, run, solver):
    done = run(
        write("g.json", graph()), "--rules", write("r.lp", "n(0).\nn(N+1) :- n(N)."), "--solver", solver, **capped(4000)
    )
    assert done.returncode == 2
    assert "r.lp:2:1: n/1 was still growing" in done.stderr


@pytest.mark.parametrize(
    "rule",
    [
        "n(Y) :- n(X), Y = #sum { X; 1,a }.",
        "n(f(X)) :- n(X).",
        "n(X+Y+1) :- n(X), n(Y).",
        "n(Y) :- m(X), Y = X+1. m(X) :- n(X).",
        "n(X) :- n(X-1).",
    ],
)
def test_other_ways_of_never_ending(rule, write, solver):
    with pytest.raises(irlog.LimitError, match="/1 was still growing"):
        irlog.analyze(graph(), write("r.lp", f"n(0). {rule}"), solver, patience=0.03)


def test_a_recursion_that_only_copies_terms_has_no_limit(write, solver):
    rules = "n(1..60). r(X,X) :- n(X). r(X,Y) :- r(X,Y-1), n(Y), #count { Z : n(Z), Z < Y } > 0. #show r/2."
    assert len(irlog.analyze(graph(), write("r.lp", rules), solver, patience=1e-5).relations["r"]) == 60 * 61 // 2


def test_a_choice_that_never_ends(write):
    with pytest.raises(irlog.LimitError):
        irlog.analyze(graph(), write("r.lp", "n(0). { n(X+1) } :- n(X)."), patience=0.03)


def test_patience_lifts_the_limits(write):
    rules = write("r.lp", "n(0). n(X+1) :- n(X), X < 5000000. r(X) :- n(X), not n(X+1). #show r/1.")
    assert irlog.analyze(graph(), rules, "native", patience=0).relations == {"r": [(5_000_000,)]}


def test_running_out_of_memory_is_a_message(write, run, solver):
    done = run(
        write("g.json", graph()),
        "--rules",
        write("r.lp", "n(1..50000). r(X,Y) :- n(X), n(Y)."),
        "--solver",
        solver,
        **capped(700),
    )
    assert (done.returncode, len(done.stderr.splitlines()[-1]) < 300) == (2, True)
    assert "out of memory" in done.stderr
    assert "Traceback" not in done.stderr


def nested(depth):
    inner = op("leaf", "f")
    for level in range(depth):
        inner = op(f"o{level}", "if", "", "", block(f"b{level}", inner))
    return graph(inner)


@pytest.mark.parametrize(
    ("source", "rules", "cause"),
    [
        (nested(101), "", "nested more than 100 deep"),
        (json.dumps(graph(const("k", "X"))).replace('"X"', "[" * 50_000 + "]" * 50_000), "", "nested too deeply"),
        (graph(), "p(" + "f(" * 50_000 + "1" + ")" * 50_001 + ".", "nested more than 50 deep"),
        (graph(), "p(" + "1+" * 50_000 + "1).", "more than 50 operators"),
        (graph(), "p(" + "(1;2)," * 40 + "1).", "more than 1,000,000 rules"),
    ],
    ids=range(5),
)
def test_past_a_limit_is_refused(source, rules, cause, write, run):
    done = run(write("g.json", source), "--rules", write("r.lp", rules), **capped(1000))
    assert (done.returncode, cause in done.stderr, len(done.stderr) < 1000) == (2, True, True)


def test_up_to_the_limits_works(write, solver):
    rules = write("r.lp", "p(" + "f(" * 48 + "1+" * 50 + "1" + ")" * 49 + ".")
    assert irlog.analyze(nested(100), ["simplify", rules], solver).ops_after == 0


def test_an_include_reaches_only_rule_files(write):
    secret = write("secret.txt", "hunter2 hunter2")
    with pytest.raises(irlog.RuleError, match="cannot include") as error:
        irlog.analyze(graph(), write("r.lp", f'#include "{secret}".'))
    assert "hunter2" not in str(error.value)


def mutated(content, rng):
    for _ in range(rng.randint(1, 3)):
        start, other = rng.randrange(len(content) + 1), rng.randrange(len(content) + 1)
        insert = rng.choice(
            [
                b"",
                rng.randbytes(1),
                content[other : other + rng.randint(1, 12)],
                rng.choice([b"null", b"[]", b"%*", b'"', b"#", b"-1"]),
            ]
        )
        content = content[:start] + insert + content[start + rng.randint(0, 4) :]
    return content


SAMPLES = {
    "g.json": json.dumps(random_graph(2, 8)).encode(),
    "m.onnx": (ROOT / "examples/redundant.onnx").read_bytes(),
    "r.lp": (ROOT / "examples/double_negation.lp").read_bytes(),
    "facts/edge.facts": b"1\t2\n2\tx\n",
}


def fuzz_once(name, seed, write):
    """Returns whether the damaged file was accepted. Anything but one of irlog's own errors escapes."""
    path = write(name, mutated(SAMPLES[name], random.Random(seed)))
    source = {"r.lp": ROOT / "examples/graph.json", "facts/edge.facts": path.parent}.get(name, path)
    rules = {"r.lp": path, "facts/edge.facts": write("paths.lp", "#show edge/2.")}.get(name, "simplify")
    try:
        result = irlog.analyze(source, rules)
        if result.graph:
            result.save(path.with_name("out" + source.suffix))
    except irlog.IrlogError:
        return False
    return True


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_files_get_a_message_or_a_result(name, write):
    assert {fuzz_once(name, seed, write) for seed in range(150)} == {True, False}
