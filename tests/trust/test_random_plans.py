"""Whatever half-right rules ask for is either refused, or written as a valid program with just those edits."""

import random
from collections import defaultdict

import onnx
import pytest
from support import llvm_generator, mlir_programs
from support.random_graphs import random_graph
from support.random_onnx import random_model
from support.tensorflow_graphs import graph_text

import irlog

RULES = """
#defined to_delete/1. #defined to_replace/2. #defined to_merge/2. #defined to_rewire/3.
replacing(Value, Other)     :- to_replace(Name, Other), value_name(Value, Name).
merging(Op, Other)          :- to_merge(Name, Other), op_name(Op, Name).
rewiring(Op, Index, Other)  :- to_rewire(Name, Index, Other), op_name(Op, Name).
delete(Op)              :- to_delete(Name), op_name(Op, Name).
replace(Value, With)    :- replacing(Value, Name), value_name(With, Name).
merge(Op, Into)         :- merging(Op, Name), op_name(Into, Name).
rewire(Op, Index, With) :- rewiring(Op, Index, Name), value_name(With, Name).
#show.
"""


def tensorflow_text(seed):
    rng, names, lines = random.Random(seed), ["x"], ["x Placeholder"]
    for name in map("n{}".format, range(12)):
        lines.append(f"{name} AddV2 {rng.choice(names)} {rng.choice(names)}" + f" ^{rng.choice(names)}" * (seed % 2))
        names.append(name)
    return graph_text("\n".join(lines))


SOURCES = {
    "json": random_graph,
    "onnx": lambda seed: random_model(seed).SerializeToString(),
    "pbtxt": tensorflow_text,
    "ll": lambda seed: llvm_generator.program([seed]),
    "mlir": mlir_programs.program,
}


def random_plan(rng, ops):
    """Among neighbours, so that many plans are valid."""
    at, plan = rng.randrange(len(ops)), defaultdict(list)
    op, near = ops[at], ops[min(max(at - rng.randint(-1, 5), 0), len(ops) - 1)]
    values, edit = list(filter(None, near.results + op.operands)), rng.choice(["delete", "replace", "merge", "rewire"])
    if edit == "replace" and values:
        plan["to_replace"] = [(result, rng.choice(values)) for result in filter(None, op.results)]
    if edit == "rewire" and values and op.operands:
        plan["to_rewire"] = [(op.name, rng.randrange(len(op.operands)), rng.choice(values))]
    elif edit == "merge":
        plan["to_merge"] = [(op.name, near.name)]
    else:
        plan["to_delete"] = [(op.name,)]
    return plan


def wiring(graph):
    ops = list(graph.ops.values())
    places = {value: (at, index) for at, op in enumerate(ops) for index, value in enumerate(op.results) if value}
    return [(op.kind, [places.get(value, value is None) for value in op.operands]) for op in ops]


@pytest.mark.parametrize("suffix", SOURCES)
@pytest.mark.parametrize("seed", range(2))
def test_a_plan_is_refused_or_carried_out(suffix, seed, write, tmp_path):
    graph, rules = irlog.load(write(f"in.{suffix}", SOURCES[suffix](seed))), write("plan.lp", RULES)
    ops = [op for op in graph.ops.values() if op.kind not in ("define", "func.func")]  # Those take their bodies along.
    rng, out, written = random.Random(seed), tmp_path / f"out.{suffix}", 0
    for _ in range(12):
        out.unlink(missing_ok=True)
        try:
            result = irlog.analyze(graph, rules, "clingo", given=random_plan(rng, ops))
            result.save(out)
        except (irlog.PlanError, irlog.GraphFaultError, irlog.OutputError):
            assert not out.exists()
            continue
        written += 1
        assert wiring(irlog.load(out)) == wiring(result.graph)
        if suffix == "onnx":
            onnx.checker.check_model(out)
    assert 0 < written < 12
