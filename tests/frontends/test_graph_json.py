import copy
import json

import pytest
from support.graphs import block, const, document, function, graph, op, ops_of, sink
from support.random_graphs import random_graph

import irlog
import irlog.frontends.graph_json


def test_only_the_required_fields():
    source = {
        "functions": [
            {"name": "f", "blocks": [{"name": "b", "ops": [{"name": "a", "kind": "k"}]}, {"name": "e"}]},
            {"name": "g", "blocks": []},
        ]
    }
    expected = copy.deepcopy(source)
    expected["functions"][0]["blocks"][0]["ops"] = []
    assert irlog.analyze(source, "simplify").output == expected


def test_what_irlog_does_not_model_survives(write, tmp_path):
    kept = op('é\n"\ud800', "k", "x -", "out", nan=float("nan"), zero=-0.0, one=1.0, big=2**70) | {"loc": {"line": 3}}
    source = graph(kept, outcasts="out") | {"producer": "mine", "types": {"out": "f32"}}
    with_dead = copy.deepcopy(source)
    with_dead["functions"][0]["blocks"][0]["ops"].append(const("dead", 1))
    with_dead["types"]["dead"] = "i8"
    irlog.analyze(write("g.json", with_dead), "simplify").save(tmp_path / "out.json")
    assert json.dumps(json.loads((tmp_path / "out.json").read_bytes())) == json.dumps(source)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_as_people_save_it(encoding, write):
    text = json.dumps(graph(const("é", 1), op("w", "f", effect="Write")), indent=1, ensure_ascii=False)
    path = write("G.JSON", f"\r\n{text}\n\n".replace("\n", "\r\n").encode(encoding))
    assert irlog.analyze(path, "liveness").relations == {"dead": [("é",)]}


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ('{"functions": [', "not valid JSON.*line 1"),
        ("[]", "Expected `object`"),
        ("[" * 100_000, "nested too deeply"),
        ({"version": 2, "functions": []}, "version 2 is unknown"),
        (graph(dialect="nope"), "unknown dialect 'nope'"),
        (graph({"name": "a"}), r"missing required field `kind` - at `\$.functions\[0\].blocks\[0\].ops\[0\]`"),
        (graph(op("a", "f") | {"operands": "x"}), "Expected `array"),
        (graph(op("a", "f", effect="maybe")), "'a' has the effect 'maybe'"),
        (graph(op("a", "f", "ghost")), "op 'a' reads 'ghost', which nothing defines"),
        (graph(op("a", "f", after="ghost")), "op 'a' comes after 'ghost'"),
        (graph(outcasts="ghost"), "has the outcast 'ghost'"),
        (graph(block("b", successors="ghost")), "block 'b' has the successor 'ghost'"),
        (graph(block("b", op("a", "if", "", "", block("i", successors="b")))), "in another region"),
        (graph(block("b", yields="x")), "no op holds it"),
        (graph(op("a", "f"), op("a", "g")), "several ops are named 'a'"),
        (document(function("f"), function("f", block("other"))), "several functions are named 'f'"),
        (document({"name": "f", "blocks": [], "outcast": ["y"]}), "function 'f' has the unknown field 'outcast'"),
        (document({"name": "f", "blocks": [], "outputs": ["y"]}), "belongs in 'outcasts'"),
        (graph(op("a", "f") | {"dont_touch": True}), "belongs in 'attrs'"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_names_its_cause(source, cause, write):
    with pytest.raises(irlog.InputError, match=cause):
        irlog.analyze(write("g.json", source), "liveness")


def test_a_built_graph_is_saved_as_json(tmp_path):
    builder = irlog.Builder()
    with builder.function("main", incasts=["x"], outcasts=["y"]):
        builder.op("dead", "neg", ["x"], ["t"])
        builder.op("loop", "for", ["x", None], ["y"], {"trips": 3})
        with builder.region():
            builder.block("body", arguments=["i"], yields=["u"])
            builder.op("step", "load", ["i"], ["u"], effect="read")
    source = builder.build({"y": irlog.ValueType("f32", (2, "n"))})
    result = irlog.analyze(source, "simplify")
    result.save(tmp_path / "out.json")
    loaded = irlog.load(tmp_path / "out.json")
    assert (list(source.ops), list(result.output.ops), list(loaded.ops)) == (
        ["dead", "loop", "step"],
        ["loop", "step"],
        ["loop", "step"],
    )
    loop = loaded.ops["loop"]
    ((body,),) = loop.regions
    assert (loop.kind, loop.operands, loop.results, loop.attrs) == ("for", ["x", None], ["y"], {"trips": 3})
    assert (body.arguments, body.yields, [each.effect for each in body.ops]) == (["i"], ["u"], ["read"])
    assert list(loaded.outline.types.values()) == [irlog.ValueType("f32", (2, "n"))]


@pytest.mark.parametrize("seed", range(5))
def test_a_graph_with_no_edits_is_written_as_it_came(seed, write):
    assert irlog.analyze(random_graph(seed), write("none.lp", "")).output == random_graph(seed)


def test_outputs_replace_the_outcasts():
    source = graph(op("a", "f", "x"), op("b", "f", "a"), sink("s", "x"), outcasts="b")
    output = irlog.analyze(source, "liveness", outputs=["a"]).output
    assert (list(ops_of(output)), output["functions"][0]["outcasts"]) == (["a", "s"], ["a"])


@pytest.mark.parametrize("rules", ["simplify", "clusters"])
def test_a_large_graph_is_written_like_a_small_one(rules, tmp_path, monkeypatch):
    monkeypatch.setattr(irlog.frontends.graph_json.writer, "_INDENT_UP_TO", 0)
    source = random_graph(5) | {"types": {"x": {"name": "f32", "shape": [None]}}}
    source["functions"][0]["blocks"][0]["ops"].append(op("w", "f", effect="write", numbers=[-0.0, 1e22, 2**70, 0.1]))
    result = irlog.analyze(source, rules)
    result.save(tmp_path / "out.json")
    written = json.loads((tmp_path / "out.json").read_text())
    assert json.dumps(written, sort_keys=True) == json.dumps(result.output, sort_keys=True)
