"""torch.fx: `GraphModule`s, `ExportedProgram`s and `.pt2` files. torch is imported only once it is needed."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from irlog.api import analyze
from irlog.extras import needing
from irlog.graph.model import Graph

__all__ = ["adopt", "backend", "read"]


def read(path: Path) -> Graph:
    _require_torch()
    from irlog.frontends.fx import archive, reader

    return reader.graph_of(*archive.load(path))


def adopt(program: Any) -> Graph:
    _require_torch()
    from irlog.frontends.fx import reader

    return reader.graph_of(program)


def backend(*rules: str | Path, then: str | Callable[..., Any] | None = None, **options: Any) -> Callable[..., Any]:
    """A `torch.compile` backend that runs these passes on each graph. `options` are those of `irlog.analyze`.

    `then` is another backend, such as "inductor", that compiles the result.
    """
    _require_torch()
    from torch._dynamo import lookup_backend

    from irlog.frontends.fx import reader

    def irlog(module: Any, example_inputs: Sequence[Any]) -> Any:
        # The model goes on training and updating its buffers, so the result must use the very same tensors.
        graph = reader.graph_of(module, shares_state=True)
        edited = analyze(graph, rules, **options).graph
        assert edited and edited.origin
        output: Any = edited.origin.rewrite(edited)
        return output if then is None else lookup_backend(then)(output, list(example_inputs))

    return irlog


def _require_torch() -> None:
    with needing("fx"):
        import torch  # noqa: F401
