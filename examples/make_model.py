"""Writes `redundant.onnx`: a small model with repeated constants and work, an identity, and a dead branch."""

from pathlib import Path

import onnx

MODEL = """
<ir_version: 10, opset_import: ["": 21]>
redundant (float[N, 4] x) => (float[N, 4] y) {
    [half]       half = Constant <value = float {0.5}> ()
    [scale]      scaled = Mul (x, half)
    [gate]       gate = Sigmoid (scaled)
    [half_again] half_again = Constant <value = float {0.5}> ()
    [rescale]    rescaled = Mul (x, half_again)
    [alias]      alias = Identity (rescaled)
    [debug_abs]  magnitude = Abs (alias)
    [debug_max]  largest = ReduceMax (magnitude)
    [product]    product = Mul (gate, alias)
    [output]     y = Identity (product)
}
"""

if __name__ == "__main__":
    onnx.save(onnx.parser.parse_model(MODEL), Path(__file__).with_name("redundant.onnx"))
