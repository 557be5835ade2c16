"""Running a model on onnxruntime, for `--check`."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from onnx import defs
from onnx.helper import make_attribute, tensor_dtype_to_np_dtype

from irlog.errors import UsageError
from irlog.extras import needing
from irlog.frontends.onnx.proto import pb
from irlog.graph.columns import Column

with needing("check"):
    import onnxruntime

# For each set of generated inputs: the size of unknown dimensions, and the range of integers.
_TRIALS = ((1, 1, 2), (3, 0, 2), (2, 0, 4))


def seed(node: pb.NodeProto, op: int) -> None:
    """onnxruntime would seed a random op by its position, which edits change."""
    standard = not node.domain and defs.has(node.op_type)
    spec = defs.get_schema(node.op_type).attributes.get("seed") if standard else None
    if spec and all(attribute.name != "seed" for attribute in node.attribute):
        node.attribute.append(make_attribute("seed", op if spec.type == defs.OpSchema.AttrType.INT else float(op)))


def outputs(path: Path, graph: pb.GraphProto, given: Mapping[str, Any]) -> dict[str, Column]:
    """A set of inputs that the model refuses gives no outputs. If it refuses them all, that is an error."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 4
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    for name in given.keys() - {each.name for each in graph.input}:
        raise UsageError(f"the model has no input {name!r}")
    required = {each.name for each in session.get_inputs()} - given.keys()
    missing = [each for each in graph.input if each.name in required]
    found: dict[str, Column] = {}
    refusals = []
    for trial in range(len(_TRIALS) if missing else 1):
        feeds = {each.name: _generated(each, trial, number) for number, each in enumerate(missing)} | dict(given)
        try:
            results = session.run(None, feeds)
        except Exception as error:
            refusals.append(error)
            continue
        for output, result in zip(session.get_outputs(), results):
            found |= _arrays(repr(output.name), result, f" (on generated inputs, set {trial + 1})" * bool(missing))
    if refusals and not found:
        raise refusals[0]
    return found


def _generated(info: pb.ValueInfoProto, trial: int, number: int) -> Column:
    if not info.type.HasField("tensor_type"):
        raise UsageError(f"cannot generate the input {info.name!r}, which is not a tensor; supply it")
    size, low, high = _TRIALS[trial]
    rng, type = np.random.default_rng([trial, number]), info.type.tensor_type
    shape = [dim.dim_value if dim.HasField("dim_value") and dim.dim_value >= 0 else size for dim in type.shape.dim]
    dtype = tensor_dtype_to_np_dtype(type.elem_type)
    if dtype.kind == "b":  # So that a lone condition goes each way.
        return np.asarray(
            (np.arange(np.prod(shape, dtype=int)).reshape(shape) + trial + number * (trial // 2)) % 2 == 0
        )
    if dtype.kind in "iuO":
        return np.asarray(rng.integers(low, high, shape)).astype(str if dtype.kind == "O" else dtype).astype(dtype)
    return np.asarray(rng.standard_normal(shape)).astype(dtype)


def _arrays(name: str, result: Any, suffix: str) -> Iterator[tuple[str, Column]]:
    if isinstance(result, list | dict):
        yield f"length of {name}{suffix}", np.asarray(len(result))
        for key, item in result.items() if isinstance(result, dict) else enumerate(result):
            yield from _arrays(f"{name}[{key!r}]", item, suffix)
    else:
        yield name + suffix, np.asarray(result)
