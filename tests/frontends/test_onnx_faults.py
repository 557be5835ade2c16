"""The kinds of fault that shipped ONNX optimisers have had."""

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper
from support.onnx_models import X, model, nodes, run, simplified, subgraph

import irlog

T = "float[2,2]"
LOCAL = '<domain: "local", opset_import: ["": 21, "local": 1]>'


def unchanged(source, solver):
    return irlog.analyze(source, "simplify", solver).output == source


@pytest.mark.parametrize(
    "body",
    [
        "a = Bernoulli(x) b = Bernoulli(x) y = Sub(a, b)",
        "a = RandomUniformLike(x) y = RandomUniformLike(x)",
        "t = Constant<value = bool {1}>() a = Dropout(x, , t) b = Dropout(x, , t) y = Sub(a, b)",
        "p = Constant<value = float {0.0}>() q = Constant<value = float {-0.0}>() a = Div(x, p) b = Div(x, q) y = Sub(a, b)",
        "a = LeakyRelu<alpha = 0.0>(x) b = LeakyRelu<alpha = -0.0>(x) y = Div(a, b)",
        "a, b = Split(x) d, e, f = Split(x) y = Sum(a, b, d, e, f)",
        "a = Clip(x, k) b = Clip(x, , k) y = Sub(a, b)",
        "y = Identity(x)",
        "a = custom.Identity(x) y = Neg(a)",
        "a = custom.Relu(x) b = custom.Relu(x) d = Relu(x) unread = custom.Relu(x) y = Sum(a, b, d)",
        "a = NotAnOpYet(x) b = NotAnOpYet(x) y = Neg(x)",
        "y, mean, var = BatchNormalization<training_mode = 1>(x, k, k, k, k)",
        "a = DequantizeLinear(x, k) b = DequantizeLinear(x, k) y = MatMul(a, b)",
        f"y = If(c) <then_branch = t () => ({T} u) {{ u = Identity(x) }}, else_branch = e () => ({T} v) {{ v = Neg(x) }}>",
        "y = Neg(x) forever = Loop(, c, x) <body = b (int64 i, bool go, float v) => (bool go, float w) { w = Neg(v) }>",
    ],
)
def test_what_must_stay(body, solver):
    assert unchanged(model(f"g ({T} x, float k, bool c) => ({T} y) {{ {body} }}", ', "custom": 1'), solver)


def test_calls_are_as_pure_as_their_function(solver):
    source = model(
        f"""g ({T} x) => ({T} y) {{
            a = local.outer(x) b = local.outer(x) d = local.calm(x) e = local.calm(x) unread = local.calm(a)
            y = Sum(a, b, d, e) }}
        {LOCAL} outer (v) => (w) {{ w = local.noisy(v) }}
        {LOCAL} noisy (v) => (w) {{ w = RandomUniformLike<seed = 1.0>(v) }}
        {LOCAL} calm (v) => (w) {{ p = Neg(v) q = Neg(v) r = Add(p, q) w = Identity(r) }}""",
        ', "local": 1',
    )
    output = simplified(source, solver)
    assert nodes(output.graph) == ["a=outer(x)", "b=outer(x)", "d=calm(x)", "y=Sum(a,b,d,d)"]
    assert nodes(output.functions[2]) == ["p=Neg(v)", "w=Add(p,p)"]


def test_references_to_different_attributes_differ(solver):
    source = model(
        f"""g ({T} x) => ({T} y) {{ y = local.f<p = 0.1, q = 0.2>(x) }}
        {LOCAL} f <p, q> (v) => (w) {{
            a = LeakyRelu<alpha: float = @p>(v) b = LeakyRelu<alpha: float = @q>(v) d = LeakyRelu<alpha: float = @p>(v)
            w = Sum(a, b, d) }}""",
        ', "local": 1',
    )
    assert nodes(simplified(source, solver).functions[0])[-1] == "w=Sum(a,b,a)"


def test_a_local_function_named_like_a_standard_op_is_unknown(solver):
    source = model(
        f"""g ({T} x) => ({T} y) {{ a = Identity(x) y = Neg(a) }}
        <domain: "", opset_import: ["": 21]> Identity (v) => (w) {{ w = Relu(v) }}"""
    )
    assert unchanged(source, solver)


def test_equal_bytes_under_another_type_or_shape_differ(solver):
    source = model(
        f"g ({T} x) => (float[1] p, int32[1] q, float[1,1] r, float[1] s) {{ p = Neg(a) q = Neg(b) r = Neg(d) s = Abs(e) }}"
    )
    for name, type, shape in [("a", 1, [1]), ("b", 6, [1]), ("d", 1, [1, 1])]:
        source.graph.initializer.append(helper.make_tensor(name, type, shape, np.float32(1).tobytes(), raw=True))
    source.graph.initializer.append(helper.make_tensor("e", 1, [1], [1.0]))
    assert [each.name for each in simplified(source, solver).graph.initializer] == ["a", "b", "d"]


def test_an_outputs_name_and_type_move_to_the_kept_op(solver):
    source = model(f"g ({T} x) => ({T} y, float[N,2] z) <{T} a> {{ a = Relu(x) y = Neg(a) z = Relu(x) }}")
    output = simplified(source, solver)
    assert (nodes(output.graph), list(output.graph.value_info)) == (["z=Relu(x)", "y=Neg(z)"], [])


def test_two_identities_of_one_value_keep_both_names(solver):
    source = model(f"g ({T} x) => ({T} y, {T} z) {{ a = Relu(x) y = Identity(a) z = Identity(a) }}")
    assert nodes(simplified(source, solver).graph) == ["y=Relu(x)", "z=Identity(y)"]


def test_an_initializer_keeps_its_name(solver):
    source = model(f"g ({T} x) => (float y, float b) <float a = {{1}}, float b = {{1}}> {{ y = Identity(a) }}")
    assert unchanged(source, solver)


def test_inputs_and_their_defaults_stay(solver):
    source = model(
        f"""g ({T} x, {T} unused, float d = {{1}}, float idle = {{1}}) => ({T} y)
        <float w = {{1}}, float twin = {{1}}, float dead = {{2}}> {{ y = Sum(x, d, w, twin) }}"""
    )
    output = simplified(source, solver)
    assert nodes(output.graph) == ["y=Sum(x,d,w,w)"]
    assert [each.name for each in output.graph.initializer] == ["d", "idle", "w"]


def branches(then, otherwise="v = Abs(x)"):
    return f"If(c) <then_branch = t () => ({T} u) {{ {then} }}, else_branch = e () => ({T} v) {{ {otherwise} }}>"


def test_a_branch_reads_through_an_outer_identity(solver):
    source = model(f"g ({T} x, bool c) => ({T} y) {{ a = Relu(x) b = Identity(a) y = {branches('u = Neg(b)')} }}")
    output = simplified(source, solver)
    assert nodes(output.graph) == ["a=Relu(x)", "y=If(c)"]
    assert nodes(subgraph(output.graph.node[1], "then_branch")) == ["u=Neg(a)"]


def test_branches_merge_outward_but_keep_what_they_return(solver):
    inner = branches("p = Relu(x) dead = Abs(p) q = Neg(p) u = Identity(q)", "v = Relu(x)")
    output = simplified(model(f"g ({T} x, bool c) => ({T} y) {{ a = Relu(x) b = {inner} y = Add(a, b) }}"), solver)
    assert nodes(subgraph(output.graph.node[1], "then_branch")) == ["u=Neg(a)"]
    assert nodes(subgraph(output.graph.node[1], "else_branch")) == ["v=Relu(x)"]


def test_equal_ifs_merge(solver):
    same, other = branches("u = Identity(x)"), branches("u = Abs(x)", "v = Identity(x)")
    source = model(f"g ({T} x, bool c) => ({T} y) {{ a = {same} b = {same} d = {other} y = Sum(a, b, d) }}")
    assert nodes(simplified(source, solver).graph) == ["a=If(c)", "d=If(c)", "y=Sum(a,a,d)"]


def test_a_moved_name_does_not_collide_with_a_branchs_own(solver):
    inner = branches("z = Neg(a) u = Abs(z)")
    source = model(f"g ({T} x, bool c) => ({T} y, {T} z) {{ a = Relu(x) y = {inner} z = Relu(x) }}")
    output = irlog.analyze(source, "simplify", solver).output
    onnx.checker.check_model(output, full_check=True)
    assert nodes(output.graph) == ["z=Relu(x)", "y=If(c)"]
    feeds = {"x": X, "c": np.array(True)}
    assert run(output, feeds) == run(
        model(onnx.printer.to_text(source.graph).replace("z = Neg", "w = Neg").replace("Abs (z)", "Abs (w)")), feeds
    )


def test_a_loops_input_does_not_capture_a_bypassed_value(solver):
    body = f"b (int64 i, bool go, {T} a) => (bool on, {T} w) {{ on = Identity(go) w = Add(a, alias) }}"
    source = model(
        f"g ({T} x, int64 n) => ({T} y) {{ a = Relu(x) alias = Identity(a) y = Loop(n, , x) <body = {body}> }}"
    )
    assert nodes(simplified(source, solver).graph) == ["a=Relu(x)", "y=Loop(n,,x)"]


def test_nothing_inside_an_unknown_op_is_edited(solver):
    body = f"b () => ({T} u) {{ p = Neg(b) q = Neg(b) dead = Abs(p) u = Add(p, q) }}"
    text = f"g ({T} x) => ({T} y) {{ a = Relu(x) b = Relu(x) r = custom.Run <body = {body}> () y = Add(a, r) }}"
    assert unchanged(model(text, ', "custom": 1'), solver)


@pytest.mark.parametrize("type", [type for type in TensorProto.DataType.values() if type])
def test_every_element_type(type, solver):
    def tensor(name, byte):
        content = {"string_data": [byte, b"\0"]} if type == TensorProto.STRING else {"raw_data": byte * 32}
        return TensorProto(name=name, data_type=type, dims=[2], **content)

    source = model("g () => (int64 y) { y = Concat(a, b, d, e, f) }")
    source.graph.initializer.extend([tensor("a", b"\1"), tensor("b", b"\1"), tensor("d", b"\0")])
    for name in "ef":
        source.graph.node.insert(0, helper.make_node("Constant", [], [name], value=tensor(name, b"\1")))
    assert nodes(irlog.analyze(source, "simplify", solver).output.graph) == ["f=Constant()", "y=Concat(a,a,d,f,f)"]


def test_nodes_out_of_order_are_resolved_by_name(solver):
    inner = branches("u = Neg(b)")
    source = model(
        f"g ({T} x, bool c) => ({T} y) {{ y = Add(a, r) r = {inner} dead = Neg(y) b = Relu(x) a = Relu(x) }}"
    )
    assert nodes(simplified(source, solver).graph) == ["b=Relu(x)", "r=If(c)", "y=Add(b,r)"]


def test_values_that_metadata_names_stay(solver, write):
    source = model(
        f"g ({T} x) => ({T} y) <float s = {{1}}, float t = {{1}}, float w = {{1}}> {{ a = Relu(x) b = Relu(x) y = Sum(a, b, s, w) }}"
    )
    source.graph.quantization_annotation.add(tensor_name="b").quant_parameter_tensor_names.add(
        key="SCALE_TENSOR", value="t"
    )
    source.training_info.add().update_binding.add(key="w", value="next")
    assert unchanged(source, solver)
    with pytest.raises(irlog.GraphFaultError, match=r'named_outside_the_graph\("t"\)'):
        irlog.analyze(source, write("unread.lp", 'delete(Op) :- op_name(Op, "t").'), solver)
