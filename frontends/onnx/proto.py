"""ONNX's protobuf classes, without the rest of the `onnx` package.

Importing the package takes longer than simplifying most models. Its generated module needs only protobuf,
and loading that alone gives the very classes that `import onnx` does.
"""

from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING


def _generated_module() -> ModuleType:
    package = find_spec("onnx")
    assert package and package.origin
    spec = spec_from_file_location("onnx.onnx_ml_pb2", Path(package.origin).with_name("onnx_ml_pb2.py"))
    assert spec and spec.loader
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


if TYPE_CHECKING:
    from onnx import onnx_ml_pb2 as pb
else:
    pb = _generated_module()

__all__ = ["pb"]
