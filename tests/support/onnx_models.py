"""Small ONNX models, and onnxruntime as the oracle for what they compute."""

import numpy as np
import onnx
import onnxruntime

import irlog

X = np.array([[1.5, -2.0], [0.0, 4.0]], dtype=np.float32)


def model(text, opsets=""):
    return onnx.parser.parse_model(f'<ir_version: 10, opset_import: ["": 21{opsets}]>\n{text}')


def run(source, feeds):
    """With the optimiser off, since it has some of the faults that the tests look for."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 4
    options.intra_op_num_threads = 1
    onnxruntime.set_seed(0)
    source = source.SerializeToString() if isinstance(source, onnx.ModelProto) else str(source)
    session = onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])
    return bits(session.run(None, {each.name: feeds[each.name] for each in session.get_inputs()}))


def bits(value):
    if isinstance(value, list):
        return [bits(each) for each in value]
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tolist() if value.dtype == object else value.tobytes()
    return value


def simplified(source, solver, rules="simplify", **options):
    """Runs the pass, and checks that the result is valid, has the same interface, and computes the same."""
    before = source.SerializeToString()
    output = irlog.analyze(source, rules, solver, **options).output
    assert source.SerializeToString() == before
    onnx.checker.check_model(output, full_check=True)
    assert (output.graph.input, output.graph.output) == (source.graph.input, source.graph.output)
    for condition in True, False:
        feeds = {"x": X, "k": np.array(1, np.float32), "c": np.array(condition), "n": np.array(3), "unused": X}
        assert run(output, feeds) == run(source, feeds)
    return output


def nodes(graph):
    """Each node as `outputs=Type(inputs)`."""
    return [f"{','.join(node.output)}={node.op_type}({','.join(node.input)})" for node in graph.node]


def subgraph(node, name):
    return next(attribute.g for attribute in node.attribute if attribute.name == name)
