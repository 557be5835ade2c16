"""Reading and writing ONNX files: metadata, names, external data, and bad input."""

import subprocess
import sys

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper
from support.onnx_models import X, model, nodes, run

import irlog
from irlog.frontends.onnx import writer

T = "float[2,2]"


def weighted():
    source = model(f"g ({T} x) => ({T} y) {{ p = Sum(a, twin, b) m = ReduceMax<keepdims = 0>(p) y = Mul(x, m) }}")
    for name, start in [("a", 0), ("b", 1), ("twin", 0), ("dead", 2)]:
        source.graph.initializer.append(numpy_helper.from_array(np.arange(start, start + 2000, dtype=np.float32), name))
    return source


@pytest.fixture
def external(tmp_path):
    path = tmp_path / "in" / "model.onnx"
    path.parent.mkdir()
    onnx.save(weighted(), path, save_as_external_data=True, location="model.onnx.data")
    return path


def test_metadata_is_kept(tmp_path):
    source = model(f"g ({T} x) => ({T} y) <{T} a, float w = {{1}}> {{ a = Add(x, w) y = Neg(a) }}")
    for message in source, source.graph, source.graph.node[0], source.graph.initializer[0], source.graph.value_info[0]:
        message.doc_string = "about"
        message.metadata_props.add(key="k", value="v")
    source.MergeFromString(b"\xf8\x07\x01")  # A field from a later ONNX.
    expected = onnx.ModelProto.FromString(source.SerializeToString())
    source.graph.node.append(helper.make_node("Abs", ["x"], ["dead"]))
    irlog.analyze(source, "simplify").save(tmp_path / "out.onnx")
    assert onnx.load(tmp_path / "out.onnx") == expected


def test_names_that_are_missing_or_repeat_are_qualified():
    branch = f"b () => ({T} t) {{ [same] t = Neg(x) }}"
    source = model(
        f"g ({T} x, bool c) => ({T} x) {{ [same] a = Abs(x) b = If(c) <then_branch = {branch}, else_branch = {branch}> }}"
    )
    result = irlog.analyze(source, "liveness", show="result")
    assert result.relations["result"] == [
        ("same", 0, "a"),
        ("main/If_1", 0, "b"),
        ("main/If_1/then_branch/same", 0, "t"),
        ("main/If_1/else_branch/same", 0, "main/If_1/else_branch/t"),
    ]
    assert (result.ops_before, result.ops_after) == (4, 0)


def test_rules_read_attributes_types_and_small_tensors(write, solver):
    source = model(
        "g (float[N,2,?] x) => (float[2,N] y) <int64[2] s = {2, -1}> { [r] a = Reshape(x, s) [l] y = LeakyRelu<alpha = 0.1>(a) }"
    )
    relations = irlog.analyze(
        source, write("none.lp", ""), solver, show=["attr", "attr_item", "value_dim", "value_type"]
    ).relations
    assert relations["attr"] == [("s", "value", 'tensor("int64",(2,))'), ("l", "alpha", 'float("0.1")')]
    assert relations["attr_item"] == [("s", "value", 0, 2), ("s", "value", 1, -1)]
    assert relations["value_dim"][:3] == [("x", 0, "N"), ("x", 1, 2), ("x", 2, "null")]
    assert relations["value_type"] == [("x", "float"), ("s", "int64"), ("y", "float")]


def test_outputs_cut_the_model():
    output = irlog.analyze(weighted(), "simplify", outputs=["m", "p"]).output
    onnx.checker.check_model(output, full_check=True)
    assert nodes(output.graph) == ["p=Sum(a,a,b)", "m=ReduceMax(p)"]
    assert [each.name for each in output.graph.output] == ["m", "p"]


def test_external_data_follows_the_output(external, tmp_path, solver):
    expected = run(external, {"x": X})
    irlog.analyze(external, "simplify", solver).save(tmp_path / "out" / "small.onnx")
    (external.parent / "model.onnx.data").unlink()
    output = onnx.load(tmp_path / "out" / "small.onnx", load_external_data=False)
    assert [(each.name, each.data_location) for each in output.graph.initializer] == [("a", 1), ("b", 1)]
    assert run(tmp_path / "out" / "small.onnx", {"x": X}) == expected


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_rerun_sees_that_external_data_changed(external, tmp_path, cli, jobs):
    def rerun():
        arguments = "--rules", "simplify", "-o", tmp_path / "out.onnx", "--skip-done", "--jobs", jobs
        summary = cli(external, *arguments).err
        assert run(tmp_path / "out.onnx", {"x": X}) == run(external, {"x": X})
        return "skipped" not in summary

    assert [rerun(), rerun()] == [True, False]
    (tmp_path / "out.onnx.data").unlink()
    assert [rerun(), rerun()] == [True, False]
    data = external.with_name("model.onnx.data")
    data.write_bytes(bytes(data.stat().st_size))
    assert [rerun(), rerun()] == [True, False]


def test_writing_over_the_input_leaves_its_data_file_alone(external):
    expected, data = run(external, {"x": X}), (external.parent / "model.onnx.data").read_bytes()
    for _ in range(3):
        irlog.analyze(external, "simplify").save(external)
    assert run(external, {"x": X}) == expected
    assert (external.parent / "model.onnx.data").read_bytes() == data
    assert len(list(external.parent.iterdir())) == 3


def test_external_data_that_was_not_loaded_is_never_merged(external, tmp_path, solver):
    result = irlog.analyze(onnx.load(external, load_external_data=False), "simplify", solver)
    assert [each.name for each in result.output.graph.initializer] == ["a", "b", "twin"]
    with pytest.raises(irlog.OutputError, match="was not loaded"):
        result.save(tmp_path / "out.onnx")


def test_external_data_without_a_length(tmp_path):
    onnx.save(weighted(), tmp_path / "m.onnx", save_as_external_data=True, location="data")
    source = onnx.load(tmp_path / "m.onnx", load_external_data=False)
    for tensor in source.graph.initializer:
        del tensor.external_data[2]
    onnx.save(source, tmp_path / "m.onnx")
    irlog.analyze(tmp_path / "m.onnx", "simplify").save(tmp_path / "out.onnx")
    assert run(tmp_path / "out.onnx", {"x": X}) == run(weighted(), {"x": X})


def test_a_model_over_protobufs_limit_gets_external_data(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "PROTOBUF_LIMIT", 10_000)
    irlog.analyze(weighted(), "simplify").save(tmp_path / "out.onnx")
    assert (tmp_path / "out.onnx").stat().st_size < 1000
    assert run(tmp_path / "out.onnx", {"x": X}) == run(weighted(), {"x": X})


def test_tensors_beyond_two_gigabytes_into_their_file(tmp_path, solver):
    """The file is sparse. The tensors that are read lie past the 32-bit offsets, and differ in their last byte."""
    source, size = weighted(), 2_400_000_000
    with (tmp_path / "data").open("wb") as stream:
        for tensor in source.graph.initializer:
            content = bytes(7999) + (b"\1" if tensor.name == "b" else b"\0")
            offset = 0 if tensor.name == "dead" else max(size, stream.tell())
            length = size if tensor.name == "dead" else len(content)
            stream.seek(offset)
            stream.write(content)
            onnx.external_data_helper.set_external_data(tensor, "data", offset, length)
            tensor.ClearField("raw_data")
            tensor.dims[0] = length // 4
    (tmp_path / "m.onnx").write_bytes(source.SerializeToString())
    irlog.analyze(tmp_path / "m.onnx", "simplify", solver).save(tmp_path / "out" / "m.onnx")
    output = onnx.load(tmp_path / "out" / "m.onnx")
    assert {each.name: each.raw_data[-1] for each in output.graph.initializer} == {"a": 0, "b": 1}


@pytest.mark.parametrize(
    ("location", "cause"), [("../secret", "outside the model's folder"), ("gone", "is missing"), ("short", "too short")]
)
def test_bad_external_data(location, cause, external, write):
    write("secret", bytes(50_000))
    write("in/short", bytes(100))
    source = onnx.load(external, load_external_data=False)
    source.graph.initializer[0].external_data[0].value = location
    external.write_bytes(source.SerializeToString())
    with pytest.raises(irlog.InputError, match=cause):
        irlog.load(external)


def test_every_truncation_is_refused(write):
    whole = model(f"g ({T} x) => ({T} y) {{ y = Neg(x) }}").SerializeToString()
    for size in range(len(whole)):
        with pytest.raises(irlog.InputError, match="truncated"):
            irlog.load(write("cut.onnx", whole[:size]))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("[n] y = Neg(ghost)", "the node 'n' reads 'ghost', which nothing defines"),
        ("z = Neg(x)", "outputs of main include 'y', which nothing defines"),
        ("y = Neg(x) y = Abs(x)", "'y' is defined more than once"),
        ("y = Neg(z) z = Neg(y)", "form a cycle"),
    ],
)
def test_malformed_models(body, cause):
    with pytest.raises(irlog.InputError, match=cause):
        irlog.load(model(f"g ({T} x) => ({T} y) {{ {body} }}"))


def test_the_onnx_package_is_not_imported_and_its_classes_are_the_same(write):
    path = write("m.ONNX", weighted().SerializeToString())
    script = f"""
import sys, irlog
from irlog import formats
graph = irlog.analyze({str(path)!r}, "simplify").graph
output = formats.origin(graph).rewrite(graph)
assert "onnx" not in sys.modules
import onnx
assert isinstance(output, onnx.ModelProto)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("word", [b"Neg", b"node", b"result"])
def test_a_name_that_is_not_text(word, write):
    whole = model(f"g ({T} x) => ({T} result) {{ [node] result = Neg(x) }}").SerializeToString()
    with pytest.raises(irlog.InputError, match="not UTF-8"):
        irlog.load(write("m.onnx", whole.replace(word, b"\xff" + word[1:])))
