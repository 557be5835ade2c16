"""Copies of modules and tensors, so that running the output does not change the source."""

import copy
from typing import Any, TypeVar

import torch
from torch.fx import Graph, GraphModule
from torch.fx._lazy_graph_module import _LazyGraphModule
from torch.utils import _pytree as pytree

from irlog.errors import OutputError

_T = TypeVar("_T")
_OF_THE_GRAPH = {"_graph", "_code", "_lineno_map", "_prologue_start", "forward", "meta", "shape_env"}
_OF_THE_GRAPH |= {"_replace_hooks", "_create_node_hooks", "_erase_node_hooks"}


def install(graph: Graph, submodule: GraphModule) -> None:
    """Give a submodule its graph. Its code is not generated yet, since its parent will do that in any case."""
    submodule._graph, graph.owning_module = graph, submodule


class Copier:
    """What is tied or shares storage in the source does so in the copy. With `shares_state`, tensors are not copied."""

    def __init__(self, shares_state: bool) -> None:
        self._shares_state = shares_state
        self._memo: dict[int, Any] = {}

    def tensors(self, tree: _T) -> _T:
        copied: _T = pytree.tree_map_only(torch.Tensor, self._tensor, tree)
        return copied

    def shell(self, source: GraphModule) -> GraphModule:
        """All of a module but its graph. That includes what no node uses any more, so its state dict is the same."""
        # A lazy module would put off generating its submodules' code, which `install` counts on.
        shell: GraphModule = GraphModule.__new__(GraphModule if isinstance(source, _LazyGraphModule) else type(source))
        GraphModule.__init__(shell, torch.nn.Module(), Graph(), type(source).__name__)
        self._memo[id(source)] = shell
        state = {name: value for name, value in vars(source).items() if name not in _OF_THE_GRAPH}
        if self._shares_state:
            state = {name: value.copy() if isinstance(value, dict | set) else value for name, value in state.items()}
        else:
            for module in source.modules():
                for value in (*module._parameters.values(), *module._buffers.values(), *vars(module).values()):
                    if isinstance(value, torch.Tensor):
                        self._tensor(value)
            state = self._deep(state)
        vars(shell).update(state, meta=dict(source.meta), shape_env=source.shape_env)
        return shell

    def _tensor(self, tensor: torch.Tensor) -> Any:
        """`deepcopy` alone would give each parameter its own storage, and refuse a tensor that has a history."""
        if self._shares_state or isinstance(tensor, torch._subclasses.FakeTensor):
            return self._memo.setdefault(id(tensor), tensor)
        if id(tensor) not in self._memo:
            twin = self._deep(tensor.detach()).requires_grad_(tensor.requires_grad)
            if isinstance(tensor, torch.nn.Parameter):
                twin = torch.nn.Parameter(twin, tensor.requires_grad)
            self._memo[id(tensor)] = twin
        return self._memo[id(tensor)]

    def _deep(self, value: _T) -> _T:
        try:
            return copy.deepcopy(value, self._memo)
        except (TypeError, RuntimeError) as error:
            raise OutputError(f"the module's state cannot be copied: {error}") from None
