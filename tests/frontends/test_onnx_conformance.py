"""ONNX's own node test cases give the same outputs after `simplify`."""

import warnings

import numpy as np
import onnx
from onnx.backend.test.loader import load_model_tests
from support.onnx_models import run

import irlog


def as_feed(value):
    if isinstance(value, onnx.TensorProto):
        return onnx.numpy_helper.to_array(value)
    return np.asarray(value) if isinstance(value, np.generic) else value


def test_node_cases():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        cases = load_model_tests(kind="node")
    compared = 0
    for case in cases:
        output = irlog.analyze(case.model, "simplify", "native").output
        if output == case.model:
            continue
        onnx.checker.check_model(output)
        feeds = {each.name: as_feed(value) for each, value in zip(case.model.graph.input, case.data_sets[0][0])}
        try:
            expected = run(case.model, feeds)
        except Exception:  # onnxruntime does not have every op and type.
            continue
        assert run(output, feeds) == expected, case.name
        compared += 1
    assert compared > 100
