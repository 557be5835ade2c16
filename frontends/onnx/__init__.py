"""ONNX models: subgraphs, local functions and external data included."""

from irlog.frontends.onnx.reader import adopt, read

__all__ = ["adopt", "read"]
