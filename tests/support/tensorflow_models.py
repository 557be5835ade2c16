"""Random Switch/Merge graphs, built by TensorFlow."""

import random

import tensorflow as tf

from benchmarks.tensorflow_graphs import X, finished, inputs, switch_merge_graph


def random_dataflow(seed):
    """Switches, Merges, Identities and control edges in any arrangement, so that outputs may be dead."""
    choose = random.Random(seed)
    with switch_merge_graph() as graph:
        x, conditions, feeds = inputs(3)
        values, anchors = [x], []
        for _ in range(40):
            a, b = choose.choice(values[-6:]), choose.choice(values)
            waits = [choose.choice(anchors + [each.op for each in values]) for _ in range(choose.choice([0, 0, 1, 2]))]
            with tf.control_dependencies(waits):
                match choose.choice(
                    ["switch", "switch", "identity", "identity", "const", "add", "neg", "merge", "noop"]
                ):
                    case "switch":
                        values += tf.raw_ops.Switch(data=b, pred=tf.identity(choose.choice(conditions)))
                    case "identity":
                        values.append(tf.identity(a))
                    case "const":
                        values.append(tf.constant(X))
                    case "add":
                        values += [a + b, b + a]
                    case "neg":
                        values.append(-a)
                    case "noop":
                        anchors.append(tf.no_op())
                    case "merge":  # Only one side is alive, so the result does not depend on a race.
                        condition = choose.choice(conditions)
                        sides = [tf.raw_ops.Switch(data=each, pred=condition)[side] for side, each in enumerate([a, b])]
                        sides = [tf.identity(side) for side in sides]
                        with tf.control_dependencies(None):
                            values.append(tf.raw_ops.Merge(inputs=sides)[0])
        return finished(graph, choose.sample(values, 5), feeds)
