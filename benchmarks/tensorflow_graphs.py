"""`simplify` on graphs that TensorFlow builds, against Grappler's pruning, dependency and CSE passes."""

from contextlib import contextmanager
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import tensorflow as tf
from tensorflow.python.framework import op_def_registry
from tensorflow.python.grappler import tf_optimizer
from tensorflow.python.ops import control_flow_util

import irlog
from benchmarks.measure import ANALYZE, agree, best, process, table

v1 = tf.compat.v1
X = np.array([[1.5, -2.0], [0.25, 4.0]], np.float32)


class Model(NamedTuple):
    graph_def: object
    fetches: list[str]
    feeds: list[dict]


@contextmanager
def switch_merge_graph():
    """Conds and loops in here become Switch and Merge nodes."""
    before, control_flow_util.ENABLE_CONTROL_FLOW_V2 = control_flow_util.ENABLE_CONTROL_FLOW_V2, False
    try:
        with tf.Graph().as_default() as graph:
            yield graph
    finally:
        control_flow_util.ENABLE_CONTROL_FLOW_V2 = before


def inputs(conditions):
    """A matrix, some conditions, and feeds for each way that those can fall."""
    names = [f"c{index}" for index in range(conditions)]
    feeds = [
        {"x:0": X} | {f"{name}:0": truth for name, truth in zip(names, truths)}
        for truths in product([False, True], repeat=conditions)
    ]
    return v1.placeholder(tf.float32, [2, 2], "x"), [v1.placeholder(tf.bool, [], name) for name in names], feeds


def finished(graph, outputs, feeds):
    fetches = [tf.identity(output, f"out{index}").name for index, output in enumerate(outputs)]
    return Model(graph.as_graph_def(), fetches, feeds)


def nested_conds():
    with switch_merge_graph() as graph:
        x, (a, b, c), feeds = inputs(3)

        def inner(value):
            return v1.cond(b, lambda: tf.sin(value) + tf.sin(value) + 1.0, lambda: tf.ones([2, 2]) * 2.0)

        first = v1.cond(a, lambda: inner(x * 2.0), lambda: v1.cond(c, lambda: inner(x), lambda: x * 2.0))
        second = v1.cond(tf.identity(a), lambda: first + 1.0, lambda: 1.0 + first)
        tf.exp(second, "unused")
        return finished(graph, [second, *tf.gradients(second, x)], feeds)


def nested_whiles():
    with switch_merge_graph() as graph:
        x, (a,), feeds = inputs(1)

        def outer(i, value, unused):
            def inner(j, value):
                return j + 1, v1.cond(a, lambda: tf.tanh(value) * 0.5 + x, lambda: value * 0.5 + tf.identity(x))

            return i + 1, v1.while_loop(lambda j, _: j < i, inner, [0, value])[1] + tf.cos(x) * tf.cos(x), unused + 1.0

        result = v1.while_loop(lambda i, *_: i < 3, outer, [0, x, 0.0])[1]
        return finished(graph, [result, *tf.gradients(result, x)], feeds)


def _cell(weights, state, x):
    gates = tf.matmul(tf.concat([x, state[0]], 1), weights[0]) + weights[1]
    i, j, f, o = tf.split(gates, 4, 1)
    memory = state[1] * tf.sigmoid(f + 1.0) + tf.sigmoid(i) * tf.tanh(j)
    return tf.tanh(memory) * tf.sigmoid(o), memory


def lstm(layers=2, steps=3, looped=False):
    """With gradients, either unrolled or as a loop over TensorArrays."""
    numbers = np.random.default_rng(0)
    with switch_merge_graph() as graph:
        x = v1.placeholder(tf.float32, [steps, None, 2], "x")
        weights = [
            [tf.constant(numbers.normal(size=shape).astype(np.float32)) for shape in [(4, 8), (8,)]]
            for _ in range(layers)
        ]
        sequence = x
        for layer in weights:
            state = (tf.zeros_like(x[0]), tf.zeros_like(x[0]))
            if looped:
                sequence = tf.scan(partial(_cell, layer), sequence, state)[0]
            else:
                sequence = tf.stack([(state := _cell(layer, state, item))[0] for item in tf.unstack(sequence)])
        loss = tf.reduce_mean(tf.square(sequence))
        gradients = tf.gradients(loss, [each for layer in weights for each in layer])
        return finished(graph, [loss, *gradients], [{"x:0": numbers.normal(size=(steps, 3, 2))}])


def training():
    """A step of an optimiser on ref variables, whose gradients are tied together by NoOps and colocation."""
    with switch_merge_graph() as graph:
        x, _, feeds = inputs(0)
        hidden, variables = x, [v1.Variable(X * scale, use_resource=False) for scale in (0.1, 0.2, 0.3)]
        for variable in variables:
            hidden = tf.tanh(tf.matmul(hidden, variable) + variable)
        step = v1.train.MomentumOptimizer(0.1, 0.9).minimize(tf.reduce_sum(hidden * hidden), name="train")
        v1.global_variables_initializer()
        with tf.control_dependencies([step]):
            after = [variable.read_value() + 0.0 for variable in variables]
        return finished(graph, after, feeds * 3)


def functions():
    """Calls, and conds and loops whose bodies are functions."""

    @tf.function
    def twice(value):
        low, high = tf.split(value, 2)
        tf.exp(value)
        return tf.concat([tf.split(value, 2)[1] * low, low * high + tf.nn.top_k(value).values[0]], 0)

    def step(value, condition):
        return tf.cond(condition, lambda: tf.sin(value) + tf.sin(value), lambda: tf.identity(value) * 2.0 + 2.0)

    @tf.function
    def whole(x, condition):
        value = twice(x) + twice(x)
        for _ in tf.range(3):
            value = step(value, condition)
        return value

    with tf.Graph().as_default() as graph:
        x, (a,), feeds = inputs(1)
        result = whole(x, a)
        return finished(graph, [result, *tf.gradients(result, x)], feeds)


MODELS = {
    "nested conds": nested_conds,
    "nested whiles": nested_whiles,
    "unrolled LSTM": lstm,
    "looped LSTM": lambda: lstm(looped=True),
    "training step": training,
    "functions": functions,
}


def session(graph_def, config=None):
    """With the optimisers off, so that the graph runs as it is written."""
    config = config or v1.ConfigProto()
    config.inter_op_parallelism_threads = config.intra_op_parallelism_threads = 1
    config.graph_options.optimizer_options.opt_level = v1.OptimizerOptions.L0
    config.graph_options.rewrite_options.disable_meta_optimizer = True
    with tf.Graph().as_default() as graph:
        tf.import_graph_def(graph_def, name="")
    opened = v1.Session(graph=graph, config=config)
    if any(node.name == "init" for node in graph_def.node):
        opened.run("init")
    return opened


def fetch(opened, name, feeds):
    """The bits of a tensor, or None if it is dead."""
    try:
        return np.asarray(opened.run(name, feeds)).tobytes()
    except tf.errors.InvalidArgumentError as error:
        if "does not have value" not in error.message:
            raise
        return None


def results(graph_def, model):
    with session(graph_def) as opened:
        return [[fetch(opened, name, feeds) for name in model.fetches] for feeds in model.feeds]


def outputs(model):
    return model.fetches + [node.name for node in model.graph_def.node if node.name == "init"]


def grappler(model, rounds=100):
    """The graph after Grappler's passes, repeated until it stops shrinking. It keeps the inputs, as irlog does."""
    config = v1.ConfigProto()
    config.graph_options.rewrite_options.optimizers.extend(["pruning", "dependency", "common_subgraph_elimination"])
    config.graph_options.rewrite_options.min_graph_nodes = -1
    graph_def = model.graph_def
    for _ in range(rounds):
        meta_graph = v1.MetaGraphDef(graph_def=graph_def)
        meta_graph.collection_def["train_op"].node_list.value.extend([*outputs(model), *model.feeds[0]])
        smaller = tf_optimizer.OptimizeGraph(config, meta_graph)
        if node_count(smaller) >= node_count(graph_def):
            break
        graph_def = smaller
    return graph_def


def all_nodes(graph_def):
    return [*graph_def.node, *(node for function in graph_def.library.function for node in function.node_def)]


def node_count(graph_def):
    return len(all_nodes(graph_def))


def freed(graph_def):
    """Grappler merges nodes whose `_class` differs, and nodes that a function returns. This lets irlog do so too."""
    copy = v1.GraphDef.FromString(graph_def.SerializeToString())
    for node in all_nodes(copy):
        node.attr.pop("_class", None)
    for function in copy.library.function:
        for output in function.signature.output_arg:
            name, returned = f"returns/{output.name}", function.ret[output.name]
            function.node_def.add(name=name, op="Identity", input=[returned])
            function.ret[output.name] = f"{name}:output:0"
    return copy


def keeping_state(model):
    """Grappler prunes stateful ops that no fetch needs. irlog does not."""
    nodes = model.graph_def.node
    return model._replace(
        fetches=model.fetches + [each.name for each in nodes if op_def_registry.get(each.op).is_stateful]
    )


def inner_nodes(graph_def):
    """The count of nodes, less uncalled functions and the Identities that functions return. irlog keeps both."""
    library = {function.signature.name: function for function in graph_def.library.function}
    count, pending = 0, list(graph_def.node)
    while pending:
        count += 1
        for attr in pending.pop().attr.values():
            if function := library.pop(attr.func.name, None):
                returned = {each.partition(":")[0] for each in function.ret.values()}
                pending += [node for node in function.node_def if node.op != "Identity" or node.name not in returned]
    return count


def simplified(graph_def, model):
    return irlog.analyze(graph_def, "simplify", outputs=outputs(model)).output


def like_for_like(model):
    """irlog's count and Grappler's, with the known differences between the two taken out."""
    return inner_nodes(simplified(freed(model.graph_def), model)), inner_nodes(grappler(keeping_state(model)))


def run(work: Path, ops: int) -> None:
    rows = []
    for name, build in (MODELS | {"unrolled LSTM, 8 layers of 8 steps": lambda: lstm(8, 8)}).items():
        model = build()
        ours_seconds, ours = best(partial(simplified, model.graph_def, model))
        their_seconds, _ = best(partial(grappler, model, rounds=1))
        agree(name, results(ours, model), results(model.graph_def, model))
        (path := work / "graph.pb").write_bytes(model.graph_def.SerializeToString())
        command = process(
            ANALYZE, path, "--rules", "simplify", "--outputs", ",".join(outputs(model)), "-o", work / "out.pb"
        )
        counts = map(node_count, [model.graph_def, ours, grappler(model)])
        rows.append((name, *counts, *like_for_like(model), ours_seconds, their_seconds, command.seconds))
    headers = ["Graph", "Nodes", "After irlog", "After Grappler", "Like for like: irlog", "Like for like: Grappler"]
    table("TensorFlow graphs", [*headers, "irlog call (s)", "One Grappler call (s)", "irlog command (s)"], rows)
