"""Running a program once, the same way each time, and recording all that can be observed."""

import threading
from collections.abc import Mapping
from itertools import count
from typing import Any

import numpy as np
import torch
from torch.export import ExportedProgram
from torch.export._tree_utils import reorder_kwargs
from torch.export.graph_signature import InputKind
from torch.fx import GraphModule, Interpreter, Node
from torch.fx.experimental.symbolic_shapes import optimization_hint
from torch.utils import _pytree as pytree

from irlog.errors import UsageError, suggestion
from irlog.frontends.fx.bodies import Body, Program
from irlog.frontends.fx.calls import example
from irlog.graph.columns import Column

_GENERATOR = threading.Lock()
_FILE_OPS = ("aten.from_file", "aten.save", "debugprims.load_tensor")


def observe(program: Program, given: Mapping[str, Column]) -> dict[str, Column]:
    """Each output, then each input, parameter and buffer after the run. The program's own state is changed."""
    module = program.graph_module if isinstance(program, ExportedProgram) else program
    _refuse_file_access(module)
    placeholders = module.graph.find_nodes(op="placeholder")
    names = [node.name for node in placeholders]
    for name in given.keys() - set(names):
        raise UsageError(f"the graph has no input {name!r}{suggestion(name, names)}")
    labels, known = _stored_inputs(program) if isinstance(program, ExportedProgram) else ({}, {})
    inputs = {}
    for node in placeholders:
        if node.name in given:
            inputs[node.name] = _supplied(node, np.asarray(given[node.name]))
        else:
            inputs[node.name] = known[node.name] if node.name in known else _generated(node, len(inputs))
    # The interpreter runs the graph alone, and so none of the guard code that an archive holds as text.
    with _GENERATOR, torch.random.fork_rng(), torch.no_grad():
        torch.manual_seed(0)
        leaves = pytree.tree_leaves(Interpreter(module).run(*inputs.values(), enable_io_processing=False))
    returned = [node.name for node in Body(module).returned]
    seen = dict(zip(returned if len(returned) == len(leaves) else map(str, count()), leaves))
    seen |= {labels.get(name, f"input {name}"): value for name, value in inputs.items()}
    seen |= {f"buffer {name}": value for name, value in module.named_buffers()}
    seen |= {f"parameter {name}": value for name, value in module.named_parameters()}
    return {name: _array(value) for name, value in seen.items()}


def _refuse_file_access(module: GraphModule) -> None:
    for graph in (each.graph for each in module.modules() if isinstance(each, GraphModule)):
        for node in graph.nodes:
            for called in pytree.tree_leaves((node.target, node.args, node.kwargs)):
                if isinstance(called, torch._ops.OpOverload) and str(called.overloadpacket) in _FILE_OPS:
                    raise UsageError(f"irlog will not run the graph: {called} reads or writes a file")


def _stored_inputs(program: ExportedProgram) -> tuple[dict[str, str], dict[str, Any]]:
    """By placeholder: what to call each parameter and buffer, and their values with those of the example inputs."""
    state, specs = program.state_dict | program.constants, program.graph_signature.input_specs
    stored = [spec for spec in specs if spec.target in state]
    labels = {spec.arg.name: f"{spec.kind.name.lower().replace('_', ' ')} {spec.target}" for spec in stored}
    values = {spec.arg.name: state[str(spec.target)] for spec in stored}
    if program.example_inputs:
        arguments, keywords = program.example_inputs
        leaves = pytree.tree_leaves((arguments, reorder_kwargs(keywords, program.call_spec.in_spec)))
        names = [spec.arg.name for spec in specs if spec.kind == InputKind.USER_INPUT]
        values |= {name: leaf for name, leaf in zip(names, leaves) if not torch._subclasses.fake_tensor.is_fake(leaf)}
    return labels, values


def _supplied(node: Node, array: Column) -> Any:
    like = example(node)
    if like is not None and not isinstance(like, torch.Tensor) and array.size == 1:
        return array.item()
    try:
        tensor = torch.from_numpy(array.copy())
    except (TypeError, ValueError) as error:
        raise UsageError(f"the input {node.name} cannot be a tensor: {error}") from None
    return tensor.to(like.device, like.dtype) if isinstance(like, torch.Tensor) else tensor


def _generated(node: Node, seed: int) -> Any:
    like = node.meta.get("tensor_meta") if example(node) is None else example(node)
    if isinstance(like, torch.Tensor | torch.fx.passes.shape_prop.TensorMetadata):
        shape, generator = list(map(optimization_hint, like.shape)), torch.Generator().manual_seed(seed)
        if like.dtype.is_floating_point or like.dtype.is_complex:
            tensor = torch.randn(shape, generator=generator)
        else:  # Integers are often indexes, and these two are nearly always in range.
            tensor = torch.randint(2, shape, generator=generator)
        return tensor.to(getattr(like, "device", "cpu"), like.dtype)
    if isinstance(like, torch.SymInt):
        return optimization_hint(like)
    if isinstance(like, bool | int | float | str) or (like is None and "val" in node.meta):
        return like
    if node.args:
        return node.args[0]
    raise UsageError(f"the input {node.name} has no example and no recorded shape, so a value for it must be supplied")


def _array(value: object) -> Column:
    if not isinstance(value, torch.Tensor):
        plain = isinstance(value, bool | int | float | complex)
        return np.array(
            value if plain else str(value) if isinstance(value, str | torch.dtype) else type(value).__name__
        )
    tensor = value.detach().cpu().to_dense().resolve_conj().resolve_neg()
    tensor = tensor.dequantize() if tensor.is_quantized else tensor
    try:
        return tensor.numpy().copy()
    except TypeError:  # NumPy lacks the dtype.
        return tensor.flatten().clone().view(torch.uint8).reshape(*tensor.shape, tensor.itemsize).numpy()
