"""`--check`, and generated programs run before and after each editing pass."""

import numpy as np
import onnx
import pytest
from support.graphs import graph
from support.onnx_models import model
from support.random_onnx import random_model

import irlog

T = "float[N,2]"
DROP_RELU = 'replace(Out, In) :- kind(Op, "Relu"), operand(Op, 0, In), result(Op, 0, Out).'


@pytest.fixture
def path(write):
    text = f"g ({T} x) => ({T} same, {T} y) {{ noise = RandomNormalLike(x) dead = Neg(x) same = Add(x, noise) r = Relu(x) y = Exp(r) }}"
    return write("m.onnx", model(text).SerializeToString())


def test_a_sound_rewrite_is_written(path, cli, tmp_path):
    assert cli(path, "--rules", "simplify", "--check", "-o", tmp_path / "out.onnx").status == 0
    assert onnx.load(tmp_path / "out.onnx").graph.node[0] == onnx.load(path).graph.node[0]


def test_an_unsound_one_is_refused_by_its_first_differing_output(path, write, cli):
    before = path.read_bytes()
    done = cli(path, "--rules", write("r.lp", DROP_RELU), "--check", "-o", path)
    assert (done.status, path.read_bytes()) == (1, before)
    assert "the output 'y'" in done.err


def test_supplied_inputs_and_tolerance(path, write, cli, tmp_path):
    def status(x, *options):
        np.savez(tmp_path / "inputs.npz", x=np.array([x], np.float32))
        return cli(
            path, "--rules", write("r.lp", DROP_RELU), "--check", "--inputs", tmp_path / "inputs.npz", *options
        ).status

    assert (status([1, 2]), status([1, -0.001]), status([1, -0.001], "--tolerance", "0.01"), status([1, 2, 3])) == (
        0,
        1,
        0,
        2,
    )


def test_both_sides_of_a_condition_are_tried(write):
    branches = (
        f"then_branch = t () => ({T} u) {{ u = Neg(x) }}, else_branch = e () => ({T} v) {{ r = Relu(x) v = Neg(r) }}"
    )
    result = irlog.analyze(
        model(f"g ({T} x, bool c) => ({T} y) {{ y = If(c) <{branches}> }}"), write("r.lp", DROP_RELU)
    )
    with pytest.raises(irlog.CheckError, match="'y'"):
        result.check()


def test_what_cannot_be_checked(path, write, cli):
    assert "no runtime" in cli(write("g.json", graph()), "--rules", "cse", "--check").err
    assert "named arrays" in cli(path, "--rules", "cse", "--inputs", write("inputs.npz", "junk")).err
    with pytest.raises(irlog.UsageError, match="no input 'z'"):
        irlog.analyze(path, "cse").check({"z": np.zeros(1)})


def check_generated_model(seed, solver, programs=2):
    source = random_model(seed, programs)
    for rules in "liveness", "identity", "cse", "simplify", "clusters":
        result = irlog.analyze(source, rules, solver)
        result.check()
        assert result.output.graph.output == source.graph.output
        if rules != "clusters":
            assert irlog.analyze(result.output, rules, solver).output == result.output


@pytest.mark.parametrize("seed", range(12))
def test_generated_models(seed, solver):
    check_generated_model(seed, solver)
