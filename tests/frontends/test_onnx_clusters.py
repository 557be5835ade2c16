import onnx
import pytest
from support.onnx_models import model, nodes, simplified

import irlog

T = "float[2,2]"


@pytest.fixture
def clustered(write, solver):
    return lambda source: simplified(
        source, solver, "clusters", with_rules=write("w.lp", 'unsupported_kind("Softmax").')
    )


def test_clusters_become_local_functions(clustered):
    source = model(
        f"""g ({T} x) => ({T} y, {T} b) <float w = {{2}}, {T} a, {T} s> {{
            a = Mul(x, w) early = Abs(x) b = Relu(a) s = Softmax(b) unread = Neg(x) y = Sum(s, b, early) }}"""
    )
    output = clustered(source)
    assert nodes(output.graph) == ["b=cluster_0(x,w)", "s=Softmax(b)", "y=cluster_1(x,s,b)", "unread=cluster_2(x)"]
    assert [nodes(each) for each in output.functions] == [
        ["a=Mul(x,w)", "b=Relu(a)"],
        ["early=Abs(x)", "y=Sum(s,b,early)"],
        ["unread=Neg(x)"],
    ]
    assert [[info.name for info in each.value_info] for each in (output.graph, output.functions[0])] == [["s"], ["a"]]


def test_subgraphs_captures_and_functions(clustered):
    branches = (
        f"then_branch = t () => ({T} u) {{ p = Neg(a) u = Add(p, s) }}, else_branch = e () => ({T} v) {{ v = Abs(a) }}"
    )
    source = model(
        f"""g ({T} x, bool c) => ({T} y) {{ a = local.f<k = 0.5>(x) s = Softmax(a) r = If(c) <{branches}> y = Neg(r) }}
        <domain: "local", opset_import: ["": 21]> f <k> (v) => (w) {{ p = Neg(v) q = LeakyRelu<alpha: float = @k>(p) w = Neg(q) }}""",
        ', "local": 1',
    )
    output = clustered(source)
    assert [node.domain for node in output.graph.node] == ["irlog.clusters", "", "irlog.clusters"]
    assert [node.domain for node in output.functions[0].node] == ["irlog.clusters", "", "irlog.clusters"]
    assert len(clustered(output).functions) > len(output.functions)


def test_an_old_model_gets_a_version_that_has_functions():
    source = model(f"g ({T} x) => ({T} y) {{ a = Neg(x) y = Abs(a) }}")
    source.ir_version, source.opset_import[0].version = 6, 11
    output = irlog.analyze(source, "clusters").output
    onnx.checker.check_model(output, full_check=True)
    assert output.ir_version == 8
