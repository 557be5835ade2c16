"""What an `ExportedProgram` has around its graph: a signature, and the calling conventions of its modules."""

import copy
from collections.abc import Sequence
from typing import Any

import torch
from torch.export import ExportedProgram
from torch.export import graph_signature as specs
from torch.fx import Graph, GraphModule, Node
from torch.utils import _pytree as pytree

from irlog.errors import OutputError
from irlog.frontends.fx.copies import Copier

_ARGUMENTS: dict[type, Any] = {
    torch.Tensor: specs.TensorArgument,
    torch.SymInt: specs.SymIntArgument,
    torch.SymFloat: specs.SymFloatArgument,
    torch.SymBool: specs.SymBoolArgument,
}


def preserved_modules(program: ExportedProgram) -> set[str]:
    return {entry.fqn.partition("@")[0] for entry in program.module_call_graph if entry.fqn and entry.signature}


def pinned_names(program: ExportedProgram) -> set[str]:
    """The nodes that must stay whichever outputs are chosen: new states, and the borders of preserved modules."""
    calls = [entry.signature for entry in program.module_call_graph if entry.signature]
    borders = {argument.name for call in calls for argument in (*call.inputs, *call.outputs)}
    return borders | {spec.arg.name for spec in _updates(program)}


def update_names(program: ExportedProgram) -> list[str]:
    """The values that the graph returns ahead of the user's outputs, to be written to buffers and inputs."""
    return [spec.arg.name for spec in _updates(program)]


def _updates(program: ExportedProgram) -> list[specs.OutputSpec]:
    return [spec for spec in program.graph_signature.output_specs if spec.kind != specs.OutputKind.USER_OUTPUT]


def rebuilt(source: ExportedProgram, root: GraphModule, graph: Graph, copier: Copier, chosen: bool) -> ExportedProgram:
    """`chosen` says that the user's outputs are not the source's."""
    signatures = [entry.signature for entry in source.module_call_graph if entry.signature]
    layouts = {id(layout): layout for each in signatures for layout in (each.in_spec, each.out_spec)}  # Immutable.
    signature, calls = copy.deepcopy((source.graph_signature, source.module_call_graph), layouts)
    if chosen:
        updates = copy.deepcopy(_updates(source))
        returned: Any = graph.output_node().args[0]
        outputs: Sequence[Node] = returned[len(updates) :]
        signature.output_specs = [*updates, *map(_output_spec, outputs)]
        if calls[0].signature:
            calls[0].signature.out_spec = pytree.tree_structure(tuple(range(len(outputs))))
    try:
        program = ExportedProgram(
            root=root,
            graph=graph,
            graph_signature=signature,
            state_dict=copier.tensors(source.state_dict),
            range_constraints=dict(source.range_constraints),
            module_call_graph=calls,
            example_inputs=copier.tensors(source.example_inputs),
            constants=copier.tensors(source.constants),
            verifiers=source.verifiers,
        )
    except torch._export.verifier.SpecViolationError as error:
        raise OutputError(f"torch.export rejects the edited graph: {error}") from None
    program._guards_code = list(source._guards_code)
    return program


def _output_spec(node: Node) -> specs.OutputSpec:
    for cls, argument in _ARGUMENTS.items():
        if isinstance(node.meta.get("val"), cls):
            return specs.OutputSpec(specs.OutputKind.USER_OUTPUT, argument(node.name), None)
    raise OutputError(f"{node.name} cannot be an output: an exported program returns only tensors and numbers")
