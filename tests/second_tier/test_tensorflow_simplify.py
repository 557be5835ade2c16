"""`simplify` on graphs and SavedModels that TensorFlow builds, with TensorFlow to run them."""

import numpy as np
import pytest
import tensorflow as tf
from google.protobuf import text_format
from support.tensorflow_models import random_dataflow
from tensorflow.core.protobuf.saved_model_pb2 import SavedModel

import irlog
from benchmarks.tensorflow_graphs import (
    MODELS,
    X,
    inputs,
    like_for_like,
    node_count,
    outputs,
    results,
    switch_merge_graph,
    v1,
)


@pytest.mark.parametrize("name", MODELS)
def test_the_simplified_graph_runs_to_the_same_results(name):
    model = MODELS[name]()
    before, expected = model.graph_def.SerializeToString(deterministic=True), results(model.graph_def, model)
    for chosen in outputs(model), None:
        output, native = (
            irlog.analyze(model.graph_def, "simplify", solver, outputs=chosen).output for solver in ("clingo", "native")
        )
        assert type(output) is type(model.graph_def) and output == native
        assert node_count(output) < node_count(model.graph_def)
        assert results(output, model) == expected
    assert model.graph_def.SerializeToString(deterministic=True) == before


@pytest.mark.parametrize("name", MODELS)
def test_no_more_nodes_are_left_than_by_grappler_but_for_the_known_differences(name):
    ours, theirs = like_for_like(MODELS[name]())
    assert ours <= theirs


@pytest.mark.parametrize("seed", range(25))
def test_what_was_dead_stays_dead_and_the_rest_stays_the_same(seed):
    model = random_dataflow(seed)
    output = irlog.analyze(model.graph_def, "simplify", outputs=model.fetches).output
    assert results(output, model) == results(model.graph_def, model)


@pytest.mark.parametrize("name", ["nested whiles", "functions"])
def test_text_and_binary_files_lose_nothing(name, tmp_path, write):
    graph_def = MODELS[name]().graph_def
    for file, as_text in ("g.pb", False), ("g.pbtxt", True), ("text.pb", True):
        path = tmp_path / file
        tf.io.write_graph(graph_def, str(tmp_path), file, as_text=as_text)
        irlog.analyze(path, write("nothing.lp", "#show.")).save(path)
        read = (
            text_format.Parse(path.read_text(), v1.GraphDef()) if as_text else v1.GraphDef.FromString(path.read_bytes())
        )
        assert read == graph_def


class Module(tf.Module):
    def __init__(self, words):
        self.weight, self.calls, self.scale = tf.Variable(X), tf.Variable(0), tf.constant(X)
        last = tf.lookup.TextFileIndex
        self.table = tf.lookup.StaticHashTable(
            tf.lookup.TextFileInitializer(words, tf.string, last.WHOLE_LINE, tf.int64, last.LINE_NUMBER), -1
        )

    @tf.function(input_signature=[tf.TensorSpec([2, 2]), tf.TensorSpec([], tf.string)])
    def __call__(self, x, word):
        before = self.calls + 0
        self.calls.assign_add(1)
        for _ in tf.range(2):
            x = tf.tanh(x @ self.weight) + tf.sin(x) * tf.sin(x) * self.scale
        return {"y": x, "before": before, "after": self.calls + 0, "index": self.table.lookup(word)}


def behaviour(folder):
    loaded = tf.saved_model.load(str(folder))
    with tf.GradientTape() as tape:
        first = loaded(X, "b")
    second = loaded.signatures["serving_default"](x=tf.constant(X), word=tf.constant("c"))
    return [
        np.asarray(each).tobytes()
        for each in tf.nest.flatten([first, second, tape.gradient(first["y"], loaded.weight)])
    ]


def test_a_saved_model_with_variables_and_assets_loads_and_trains(tmp_path, write):
    tf.saved_model.save(Module(str(write("words.txt", "a\nb\nc\n"))), str(tmp_path / "model"))
    (tmp_path / "words.txt").unlink()
    expected = behaviour(tmp_path / "model")
    result = irlog.analyze(tmp_path / "model", ["simplify", "clusters"])
    assert result.ops_after < result.ops_before
    for target in "out", "model":
        result.save(tmp_path / target)
        assert behaviour(tmp_path / target) == expected

    whole = SavedModel.FromString((tmp_path / "model/saved_model.pb").read_bytes())
    path = write("text/saved_model.pbtxt", text_format.MessageToString(whole))
    irlog.analyze(path.parent, write("nothing.lp", "#show.")).save(path.parent)
    assert text_format.Parse(path.read_text(), SavedModel()) == whole


@pytest.mark.parametrize("as_text", [False, True])
def test_a_saved_model_with_a_saver_and_collections_loads_and_saves_again(as_text, tmp_path, write):
    with switch_merge_graph(), v1.Session() as opened:
        x, (condition,), feeds = inputs(1)
        weight = v1.Variable(X, use_resource=False)
        asset = tf.constant(str(write("words.txt", "words")))
        y = v1.cond(condition, lambda: x @ weight, lambda: x) + tf.sin(x) * tf.sin(x)
        v1.train.GradientDescentOptimizer(0.1).minimize(tf.reduce_sum(y), name="train")
        opened.run(v1.global_variables_initializer())
        signature = v1.saved_model.predict_signature_def({"x": x, "c": condition}, {"y": y})
        builder = v1.saved_model.Builder(str(tmp_path / "model"))
        builder.add_meta_graph_and_variables(opened, ["serve"], {"predict": signature}, assets_collection=[asset])
        builder.save(as_text)

    def behaviour(folder):
        with tf.Graph().as_default(), v1.Session() as opened:
            v1.saved_model.load(opened, ["serve"], str(folder))
            opened.run("train", feeds[1])
            v1.train.Saver().save(opened, str(tmp_path / "again"))
            return [opened.run(y.name, each).tobytes() for each in feeds]

    result = irlog.analyze(tmp_path / "model", "simplify")
    result.save(tmp_path / "out")
    assert result.ops_after < result.ops_before
    assert behaviour(tmp_path / "out") == behaviour(tmp_path / "model")
