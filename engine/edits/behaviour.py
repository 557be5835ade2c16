"""Checking a rewrite by running the program before and after it."""

from collections.abc import Mapping
from typing import Any, Protocol, runtime_checkable

import numpy as np

from irlog import formats
from irlog.errors import CheckError, IrlogError, UsageError
from irlog.graph.columns import Column
from irlog.graph.model import Graph


@runtime_checkable
class Runnable(Protocol):
    """An origin whose IR has a runtime."""

    def outputs(self, graph: Graph, inputs: Mapping[str, Any]) -> Mapping[str, Column]:
        """All that the program shows, in order. Inputs that are not given are generated, the same each time."""


def check_behaviour(before: Graph, after: Graph, inputs: Mapping[str, Any], tolerance: float) -> None:
    origin = formats.origin(after)
    if not isinstance(origin, Runnable):
        raise UsageError(f"there is no runtime to check a {after.outline.dialect} graph with; there is for ONNX and fx")
    try:
        expected = origin.outputs(before, inputs)
    except IrlogError:
        raise
    except Exception as error:
        raise UsageError(f"cannot check: the original does not run on these inputs: {_cause(error)}") from None
    try:
        found = origin.outputs(after, inputs)
    except Exception as error:
        raise CheckError(f"the check failed: the rewritten program does not run: {_cause(error)}") from None
    for name, value in expected.items():
        if difference := _difference(value, found[name], tolerance) if name in found else "is missing":
            raise CheckError(f"the check failed: the output {name} {difference}")


def _difference(before: Column, after: Column, tolerance: float) -> str | None:
    if (before.dtype, before.shape) != (after.dtype, after.shape):
        return f"changed from {before.dtype}{list(before.shape)} to {after.dtype}{list(after.shape)}"
    old, new = np.ascontiguousarray(before).ravel(), np.ascontiguousarray(after).ravel()
    if old.dtype.hasobject:
        same = old == new
    elif tolerance and np.issubdtype(old.dtype, np.inexact):
        same = np.isclose(new, old, rtol=tolerance, atol=tolerance, equal_nan=True)
    else:
        same = old.view(f"V{old.itemsize}") == new.view(f"V{new.itemsize}")
    if same.all():
        return None
    first = int(same.argmin())
    place = list(map(int, np.unravel_index(first, before.shape)))
    count = f"{np.count_nonzero(~same):,} of {same.size:,} elements"
    return f"differs in {count}; at {place} it was {old[first]}, and is {new[first]}"


def _cause(error: Exception) -> str:
    return str(error).strip().split("\n")[0][:300] or type(error).__name__
