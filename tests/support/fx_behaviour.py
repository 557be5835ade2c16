"""All that a caller can tell about a run of an fx program. It uses torch alone, and so is an oracle."""

import copy
from contextlib import contextmanager

import torch
from torch.utils import _pytree as pytree


def behaviour(program, *inputs):
    """The outputs, the inputs and buffers afterwards, which of them share storage, and the generator's state."""
    module = program.module() if isinstance(program, torch.export.ExportedProgram) else program
    inputs = copy.deepcopy(inputs)
    torch.default_generator.manual_seed(0)
    with _scratch_buffers(module) as state:
        outputs, layout = pytree.tree_flatten(module.forward(*inputs))
    seen = [*outputs, *pytree.tree_leaves(inputs), *state]
    storages = [each.untyped_storage().data_ptr() for each in seen if isinstance(each, torch.Tensor)]
    return {
        "layout": layout,
        "values": list(map(_bits, seen)),
        "sharing": list(map(storages.index, storages)),
        "generator": hash(torch.get_rng_state().numpy().tobytes()),
    }


@contextmanager
def _scratch_buffers(module):
    places = [
        (each._buffers, name, old)
        for each in module.modules()
        for name, old in each._buffers.items()
        if old is not None
    ]
    for buffers, name, old in places:
        buffers[name] = old.clone()
    try:
        yield [buffer for _, buffer in sorted(module.named_buffers())]
    finally:
        for buffers, name, old in places:
            buffers[name] = old


def _bits(value):
    if not isinstance(value, torch.Tensor):
        return repr(value)
    return value.dtype, value.shape, value.requires_grad, value.detach().numpy().tobytes()


def calls(program):
    """What each node calls, subgraphs included."""
    top = getattr(program, "graph_module", program)
    graphs = [each.graph for each in top.modules() if isinstance(each, torch.fx.GraphModule)]
    targets = [node.target for graph in graphs for node in graph.nodes if node.op.startswith("call")]
    return [getattr(target, "__name__", target).split(".")[0] for target in targets]


class Function(torch.nn.Module):
    """A function as a module, for torch.export."""

    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, *inputs):
        return self.function(*inputs)


def exported(function, *inputs, **options):
    return torch.export.export(Function(function), copy.deepcopy(inputs), **options)
