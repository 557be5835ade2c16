"""Seeded valid ONNX models, rich in subgraphs, functions, randomness, identities and duplicates."""

import itertools
import random

import numpy as np
from onnx import TensorProto, helper, numpy_helper

_OPSETS = [helper.make_opsetid("", 21), helper.make_opsetid("local", 1)]
_NUMBERS = [0.0, -0.0, 1.0, 2.0]


def random_model(seed, programs=1):
    """Several programs in one model share only its inputs and functions."""
    return _Generator(seed).model(programs)


def _tensor(name):
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, [2, 2])


def _scalar(name, type):
    return helper.make_tensor_value_info(name, type, [])


class _Generator:
    def __init__(self, seed):
        self.rng, self.numbers, self.functions = random.Random(seed), itertools.count(), []

    def model(self, programs):
        rng = self.rng
        for number in range(rng.randrange(3)):
            nodes, made = self.nodes(["v", "v"], 3, 2)
            self.functions.append(helper.make_function("local", f"f{number}", ["v"], made[-1:], nodes, _OPSETS))
        weights = [self.constant(f"w{number}") for number in range(3)]
        parts = [self.nodes(["x", "y", "w0", "w1", "w2"], 14, 0) for _ in range(programs)]
        nodes = [node for part, _ in parts for node in part]
        if rng.random() < 0.2:
            rng.shuffle(nodes)
        inputs = [_tensor("x"), _tensor("y"), _scalar("c", TensorProto.BOOL), *[_tensor("w0")] * (rng.random() < 0.3)]
        weights.append(numpy_helper.from_array(np.array(2), "trips"))
        outputs = [_tensor(name) for _, made in parts for name in rng.sample(made, rng.randint(1, 4))]
        described = [_tensor(name) for _, made in parts for name in rng.sample(made, 3)]
        graph = helper.make_graph(nodes, "main", inputs, outputs, weights, value_info=described)
        return helper.make_model(graph, opset_imports=_OPSETS, functions=self.functions, ir_version=10)

    def constant(self, name):
        return numpy_helper.from_array(np.full((2, 2), self.rng.choice(_NUMBERS), np.float32), name)

    def nodes(self, outer, size, depth):
        rng, nodes, made = self.rng, [], []
        for _ in range(size):
            name, visible = f"t{next(self.numbers)}", outer + made
            a, b = (rng.choice(rng.choice([visible, visible[:2], visible[-2:]])) for _ in range(2))
            kind = rng.choice(
                [
                    "Neg",
                    "Relu",
                    "Identity",
                    "Identity",
                    "Div",
                    "Sub",
                    "Constant",
                    "LeakyRelu",
                    "Split",
                    "Random",
                    "Call",
                    "If",
                    "Loop",
                ]
            )
            if nodes and rng.random() < 0.2 and len((twin := rng.choice(nodes)).output) == 1 and twin.output[0] in made:
                nodes.append(type(twin)())
                nodes[-1].CopyFrom(twin)
                nodes[-1].output[0] = name
            elif kind == "If" and depth < 2:
                branches = {side: self.subgraph(visible, depth, [], []) for side in ("then_branch", "else_branch")}
                nodes.append(helper.make_node("If", ["c"], [name], **branches))
            elif kind == "Loop" and depth < 2:
                carried = f"{name}v"
                inputs = [
                    _scalar(f"{name}i", TensorProto.INT64),
                    _scalar(f"{name}c", TensorProto.BOOL),
                    _tensor(carried),
                ]
                body = self.subgraph([carried, *visible], depth, inputs, [_scalar(f"{name}go", TensorProto.BOOL)])
                body.node.append(helper.make_node("Identity", [f"{name}c"], [f"{name}go"]))
                nodes.append(helper.make_node("Loop", ["trips", "", a], [name], body=body))
            elif kind == "Call" and self.functions:
                nodes.append(helper.make_node(rng.choice(self.functions).name, [a], [name], domain="local"))
            elif kind == "Split":
                nodes.append(helper.make_node("Split", [a], [f"{name}l", f"{name}r"], num_outputs=2))
                nodes.append(helper.make_node("Concat", [name + rng.choice("lr"), name + "l"], [name], axis=0))
            elif kind == "Random":
                nodes.append(helper.make_node("RandomUniformLike", [a], [name]))
            elif kind == "Constant":
                nodes.append(helper.make_node("Constant", [], [name], value=self.constant("")))
            elif kind == "LeakyRelu":
                nodes.append(helper.make_node(kind, [a], [name], alpha=rng.choice(_NUMBERS)))
            elif kind in ("Div", "Sub"):
                nodes.append(helper.make_node(kind, [a, b], [name]))
            else:
                nodes.append(helper.make_node(kind if kind in ("Neg", "Relu") else "Identity", [a], [name]))
            made.append(name)
        return nodes, made

    def subgraph(self, visible, depth, inputs, outputs):
        nodes, made = self.nodes(visible, self.rng.choice([1, 1, 3]), depth + 1)
        return helper.make_graph(nodes, "body", inputs, [*outputs, _tensor(self.rng.choice(made))])
