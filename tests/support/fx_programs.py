"""Seeded, valid fx programs that are rich in mutation, views, randomness and duplicates.

Each step is run as it is added, and dropped if torch rejects it.
"""

import copy
import operator
import random

import torch
from torch import fx, nn
from torch.nn import functional

from support.fx_behaviour import behaviour

aten = torch.ops.aten
T, S, N = object(), object(), object()
"""In a step: some tensor, some sequence of tensors, some number."""


def bump(tensor):
    """An op that irlog knows nothing about."""
    return tensor.add_(1)


def toggle_grad():
    torch.set_grad_enabled(not torch.is_grad_enabled())


# fmt: off
_PYTHON = {
    "computes": [
        (operator.add, T, N), (operator.mul, T, N), (operator.truediv, T, N), (operator.add, T, T), (operator.sub, T, T),
        (torch.neg, T), ("sin", T), ("clone", T), (functional.relu, T), ("@linear", T), ("@relu", T), ("sum", T, 0),
        (torch.ones, 4, 4), (torch.max, T, 0), (torch.stack, S), (operator.add, S, S), (torch.cat, [T, T]), ("@frozen", T),
    ],
    "views": [
        ("t", T), ("view", T, 4, 4), ("reshape", T, -1), ("contiguous", T), ("float", T), ("detach", T), ("@same", T),
        (operator.getitem, T, 0), (operator.getitem, T, (0, 1)), (operator.getitem, T, [0, 1]), (getattr, T, "T"),
        ("chunk", T, 2), ("unbind", T), (operator.getitem, S, 0), (operator.getitem, S, -1), ("type_as", T, T),
        (torch.einsum, "ij->ji", T), (torch.broadcast_tensors, T, T), (functional.dropout, T, 0.5, False), (operator.pos, T),
    ],
    "writes": [
        ("add_", T, N), ("mul_", T, T), ("t_", T), ("copy_", T, T), (torch.relu_, T), (operator.iadd, T, N), ("@relu_", T),
        (operator.setitem, T, 0, N), (functional.relu, T, True), (torch.add, T, N, {"out": T}), ("@norm", T), (bump, T),
        (functional.batch_norm, T, T, T, None, None, True), (torch._foreach_add_, S, 1), (toggle_grad,), ("set_", T, T),
    ],
    "draws": [(torch.rand, 4, 4), (torch.randn_like, T), (functional.dropout, T), ("@drop", T), ("uniform_", T)],
}
_ATEN = {
    "computes": [
        (aten.add.Tensor, T, N), (aten.div.Tensor, T, N), (aten.sub.Tensor, T, T), (aten.neg.default, T), (aten.clone.default, T),
        (aten.linear.default, T, T), (aten.ones.default, [4, 4]), (aten.max.dim, T, 0), (aten.sum.dim_IntList, T, [0]),
    ],
    "views": [
        (aten.t.default, T), (aten.alias.default, T), (aten.reshape.default, T, [-1]), (aten._unsafe_view.default, T, [4, 4]),
        (aten.select.int, T, 0, 1), (aten.split.Tensor, T, 2), (operator.getitem, S, 0), (operator.getitem, S, 1),
        (aten.dropout.default, T, 0.5, False), (aten.to.dtype, T, torch.float32), (aten.atleast_2d.default, T),
    ],
    "writes": [
        (aten.add_.Tensor, T, N), (aten.copy_.default, T, T), (aten.t_.default, T), (aten.neg.out, T, {"out": T}),
        (aten.native_batch_norm.default, T, None, None, T, T, True, 0.1, 1e-5),
    ],
    "draws": [(aten.rand.default, [4, 4]), (aten.native_dropout.default, T, 0.5, True), (aten.normal_.default, T)],
}
# fmt: on


def inputs(aliased=False):
    x, y = torch.randn(2, 4, 4, generator=torch.Generator().manual_seed(1))
    x = x.clone()
    return x, x.t() if aliased else y.clone()


def program(seed):
    """A `GraphModule` of two 4x4 inputs: of aten ops if the seed is odd, and as `symbolic_trace` gives if even."""
    rng = random.Random(seed)
    while True:
        with torch.enable_grad():
            torch.default_generator.manual_seed(seed)
            module = _Maker(rng, _ATEN if seed % 2 else _PYTHON, _state(), rng.choice([0, 1, 1, 3])).module(depth=0)
        try:
            observed(module)
            return module
        except (RuntimeError, IndexError, ValueError):  # A step that failed had written something first.
            continue


def observed(module):
    """Its behaviour on separate inputs and, if it runs on them, on two that alias."""
    with torch.enable_grad():
        separate = behaviour(module, *inputs())
    with torch.enable_grad():
        try:
            return separate, behaviour(module, *inputs(aliased=True))
        except RuntimeError:
            return separate, None


def _state():
    root = nn.Module()
    root.linear, root.norm, root.frozen = nn.Linear(4, 4), nn.BatchNorm1d(4), nn.BatchNorm1d(4).eval()
    root.relu, root.relu_, root.drop, root.same = nn.ReLU(), nn.ReLU(inplace=True), nn.Dropout(), nn.Identity()
    root.register_buffer("count", torch.zeros(4, 4))
    root.requires_grad_(False).linear.bias.requires_grad_()
    return root


class _Maker:
    def __init__(self, rng, steps, root, writes):
        self.rng, self.steps, self.root, self.writes = rng, steps, root, writes
        self.graph, self.trial = fx.Graph(), fx.Interpreter(fx.GraphModule(nn.Module(), fx.Graph()))
        self.trial.module = copy.deepcopy(root)
        self.values = self.trial.env = {self.graph.placeholder(name): each for name, each in zip("xy", inputs())}
        self.twins = {}

    def module(self, depth):
        for _ in range(self.rng.randint(2, 6) if depth else self.rng.randint(4, 30)):
            made = [node for node in self.values if node.op != "placeholder"]
            if made and self.rng.random() < 0.4:
                self._repeat(self.rng.choice(made[-5:]))
            elif not depth and self.rng.random() < 0.08:
                self._add("get_attr", self.rng.choice(["count", "norm.running_mean"]), (), {})
            elif depth < 2 and self.steps is _ATEN and self.rng.random() < 0.04:
                self._nest(depth)
            else:
                sort = self.rng.choices(list(self.steps), [5, 5, self.writes, 1])[0]
                self._step(*self.rng.choice(self.steps[sort]))
        outputs = [self._pick(T) for _ in range(self.rng.randint(1, 4))]
        self.graph.output((*outputs, *[self.twins[each] for each in outputs if each in self.twins and not depth]))
        return fx.GraphModule(self.root, self.graph)

    def _pick(self, wanted):
        if wanted is N:
            return self.rng.choice([1, 1, 1.0, 2, 0.0, -0.0])
        if isinstance(wanted, list):
            return list(map(self._pick, wanted))
        if wanted is not T and wanted is not S:
            return wanted
        cls = torch.Tensor if wanted is T else (list, tuple)
        nodes = [node for node, value in self.values.items() if isinstance(value, cls)] or list(self.values)
        return self.rng.choice(nodes[-4:] if self.rng.random() < 0.6 else nodes)

    def _step(self, target, *arguments):
        keywords = arguments[-1] if arguments and isinstance(arguments[-1], dict) else {}
        op = "call_function" if callable(target) else "call_module" if target[0] == "@" else "call_method"
        arguments = tuple(map(self._pick, arguments[: -1 if keywords else None]))
        target = target[1:] if op == "call_module" else target
        self._add(op, target, arguments, {name: self._pick(each) for name, each in keywords.items()})

    def _repeat(self, node):
        """The same again, at times on an operand's twin, which makes a cascade."""
        if node.op == "call_function" and isinstance(node.target, torch._ops.HigherOrderOperator):
            return
        again = fx.map_arg((node.args, node.kwargs), lambda each: self.rng.choice([each, self.twins.get(each, each)]))
        if twin := self._add(node.op, node.target, *again):
            self.twins[node], self.twins[twin] = twin, node

    def _nest(self, depth):
        """One or two equal higher-order ops, whose bodies are programs too."""
        body = _Maker(self.rng, self.steps, nn.Module(), self.writes).module(depth + 1)
        operands = self._pick([T, T])
        for _ in range(self.rng.randint(1, 2)):
            name = f"body_{len(self.root._modules)}"
            for owner in self.root, self.trial.module:
                owner.add_module(name, copy.deepcopy(body))
            fetch = self._add("get_attr", name, (), {})
            self._add("call_function", torch.ops.higher_order.wrap_with_set_grad_enabled, (False, fetch, *operands), {})
            del self.values[fetch]

    def _add(self, op, target, arguments, keywords):
        node = self.graph.create_node(op, target, arguments, keywords)
        try:
            self.values[node] = self.trial.run_node(node)
        except Exception:
            self.graph.erase_node(node)
            return None
        return node
