"""GraphDef files and SavedModel folders, read and written."""

import os
import random
import subprocess
import sys

import pytest
from google.protobuf import text_format
from support.tensorflow_graphs import GraphDef, SavedModel, attr, const, graph_def, graph_text, listing

import irlog
from irlog.errors import OutputError
from irlog.frontends.tensorflow import folders

LINES = f"x Placeholder\nk Const | {const()}\na Mul x k\nb Mul k x\ny Sub a b"
LEFT = ["x Placeholder", "k Const", "a Mul x k", "y Sub a a"]
TEXT = text_format.MessageToString(graph_def(LINES))
UNKNOWN = b"\xfa\x3f\x05later"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("g.pbtxt", TEXT),
        ("G.PBTXT", TEXT),
        ("g.pbtxt", "\ufeff" + TEXT.replace("\n", "\r\n")),
        ("g.pb", TEXT),
    ],
    ids=["plain", "upper case", "from Windows", "text in a .pb"],
)
def test_text_stays_text(name, content, write, cli):
    path = write(name, content)
    assert cli(path, "--rules", "simplify", "-o", path).status == 0
    assert listing(text_format.Parse(path.read_text(), GraphDef()).node) == LEFT


def test_the_comments_that_open_a_text_file_stay(write, cli):
    path = write("g.pbtxt", "# © Someone\n\n# More\n" + TEXT)
    cli(path, "--rules", "liveness", "-o", path)
    assert path.read_text(encoding="utf-8") == "# © Someone\n\n# More\n" + TEXT


def test_unknown_fields_survive_in_a_binary_file_and_tell_nodes_apart(write, cli):
    source = graph_def(LINES + "\nc Mul x k\nz Neg c")
    for part in source, source.node[1].attr["value"].tensor, source.node[5]:
        part.MergeFromString(UNKNOWN)
    path = write("g.pb", source.SerializeToString())
    assert cli(path, "--rules", "simplify", "-o", path).status == 0
    assert listing(GraphDef.FromString(path.read_bytes()).node) == [*LEFT, "c Mul x k", "z Neg c"]
    assert path.read_bytes().count(UNKNOWN) == 3


def test_nans_keep_their_bits_and_differ_by_them(write, cli):
    source = graph_def(f"a Const | {const('float_val: 1')}\nb Const | {const('float_val: 2')}\ny Sub a b")
    content = source.SerializeToString().replace(b"\0\0\x80?", b"\1\0\x80\x7f").replace(b"\0\0\0@", b"\1\0\xc0\x7f")
    path = write("g.pb", content)
    cli(path, "--rules", "simplify", "-o", path)
    assert path.read_bytes() == content


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("g.pb", b"", "it has no nodes"),
        ("g.pb", graph_def(LINES).SerializeToString()[:-3], "truncated or corrupt"),
        ("g.pb", b"\n\x0b\n\x01a\x12\x01A*\x03\xff\xff\xff", "attribute of a node is corrupt"),
        ("g.pbtxt", graph_def(LINES).SerializeToString(), "not UTF-8"),
        ("g.pbtxt", TEXT[:-20], "not a text GraphDef"),
        ("g.pbtxt", TEXT + "novelty: 1", 'no field named "novelty"'),
        ("g.pbtxt", TEXT.replace("DT_FLOAT", "DT_NEW"), "DT_NEW"),
        ("g.pbtxt", 'node { name: "a" }', "node 'a' has no op"),
        ("g.pbtxt", "node { experimental_type {" + "args {" * 2000, "nested too deeply"),
        ("g.pbtxt", graph_text("a Neg b\nb Neg a"), "cycle outside a loop frame"),
        ("saved_model.pb", SavedModel(meta_graphs=[{"graph_def": graph_def(LINES)}]).SerializeToString(), "its folder"),
    ],
    ids=lambda each: each if isinstance(each, str) and len(each) < 40 else "",
)
def test_a_bad_file_gets_a_clear_error_and_nothing_is_written(name, content, complaint, write, cli, tmp_path):
    path = write(name, content)
    done = cli(path, "--rules", "simplify", "-o", tmp_path / f"out{path.suffix}")
    assert (done.status, list(tmp_path.iterdir())) == (2, [path])
    assert complaint in done.err


def test_damaged_files_are_read_or_refused(write, cli):
    choose, whole = random.Random(0), graph_def(LINES + "\ns Switch y x ^k\nm Merge s s:1").SerializeToString()
    statuses = set()
    for _ in range(150):
        content = bytearray(whole)
        content[choose.randrange(len(content))] = choose.randrange(256)
        path = write("g.pb", bytes(content))
        statuses.add(cli(path, "--rules", "simplify", "-o", path).status)
    assert statuses == {0, 2}


def test_the_output_has_the_inputs_format(write, cli, tmp_path):
    done = cli(write("g.pb", graph_def(LINES).SerializeToString()), "--rules", "simplify", "-o", tmp_path / "g.pbtxt")
    assert done.status == 2 and "end its name in .pb" in done.err


def test_tensorflow_is_never_imported(write):
    script = "import sys, irlog; irlog.analyze(sys.argv[1], 'simplify'); assert 'tensorflow' not in sys.modules"
    subprocess.run([sys.executable, "-c", script, write("g.pbtxt", TEXT)], check=True)


def saved_model(lines=LINES + "\nunread Neg x", more=""):
    signature = 'signature_def { key: "s" value { outputs { key: "y" value { name: "y:0" } } } }'
    return text_format.Parse(f"meta_graphs {{ graph_def {{ {graph_text(lines)} }} {signature} {more} }}", SavedModel())


def contents(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def nodes_in(folder):
    return listing(SavedModel.FromString((folder / "saved_model.pb").read_bytes()).meta_graphs[0].graph_def.node)


@pytest.fixture
def model(write):
    for name in "variables/variables.index", "assets/words.txt", "notes.md":
        write(f"model/{name}", name)
    return write("model/saved_model.pb", saved_model().SerializeToString()).parent


@pytest.mark.parametrize("target", ["new", "model", "model/", "earlier", "empty"])
def test_a_saved_model_is_written_with_all_that_its_folder_holds(target, model, write, cli, tmp_path):
    write("earlier/saved_model.pb", "old")
    write("earlier/variables/stale", "old")
    (tmp_path / "empty").mkdir()
    before = contents(model)
    assert cli(model, "--rules", "simplify", "-o", f"{tmp_path}/{target}").status == 0
    assert nodes_in(tmp_path / target) == LEFT
    assert contents(tmp_path / target) | {"saved_model.pb": b""} == before | {"saved_model.pb": b""}
    assert not list(tmp_path.rglob(".irlog*"))


def test_a_text_saved_model_may_hold_expanded_messages(write, cli):
    asset = '[type.googleapis.com/tensorflow.AssetFileDef] { tensor_info { name: "b:0" } }'
    more = f'collection_def {{ key: "assets" value {{ any_list {{ value {{ {asset} }} }} }} }}'
    text = text_format.MessageToString(saved_model()).rstrip()[:-1] + more + "}"
    path = write("model/saved_model.pbtxt", text)
    assert cli(path.parent, "--rules", "simplify", "-o", path.parent).status == 0
    assert all(part in path.read_text() for part in ['name: "b"', "tensorflow.AssetFileDef]"])
    assert "unread" not in path.read_text()


@pytest.mark.parametrize(
    "more",
    [
        'saver_def { filename_tensor_name: "b:0" }',
        'saver_def { restore_op_name: "b" }',
        'asset_file_def { tensor_info { name: "b:0" } }',
        'signature_def { key: "t" value { inputs { key: "i" value { name: "b:0" } } } }',
        'signature_def { key: "t" value { outputs { key: "o" value { coo_sparse { indices_tensor_name: "b:0" } } } } }',
        'collection_def { key: "c" value { node_list { value: "b" } } }',
        r'collection_def { key: "c" value { bytes_list { value: "\022\005\n\003b:0" } } }',
        'object_graph_def { nodes { constant { operation: "b" } } }',
    ],
)
def test_nodes_that_a_saved_model_names_stay(more, write, cli):
    model = write("model/saved_model.pb", saved_model(more=more).SerializeToString()).parent
    cli(model, "--rules", "simplify", "-o", model)
    assert "b Mul k x" in nodes_in(model) and "unread Neg x" not in nodes_in(model)
    assert cli(model, "--rules", write("all.lp", 'delete(Op) :- op_name(Op, "b").'), "-o", model).status == 1
    assert "b Mul k x" in nodes_in(model)


def test_a_constant_that_a_signature_feeds_is_no_constant(write, solver):
    truth = const("bool_val: true", "DT_BOOL")
    lines = f"c Const | {truth}\ns Switch c c\ny Neg s:1"
    more = 'signature_def { key: "t" value { inputs { key: "i" value { name: "c:0" } } } }'
    model = write("model/saved_model.pb", saved_model(lines, more).SerializeToString()).parent
    assert irlog.analyze(model, "deadness", solver).relations["alive_when"] == [("y", "c:0")]


def test_outputs_add_to_the_signatures(model, cli):
    cli(model, "--rules", "simplify", "--outputs", "unread", "-o", model)
    assert nodes_in(model) == [*LEFT, "unread Neg x"]


def test_each_meta_graph_is_simplified(write, cli):
    source = saved_model()
    source.MergeFrom(saved_model(LINES + f"\nother Neg x | {attr('T', 'type: DT_HALF')}"))
    path = write("model/saved_model.pb", source.SerializeToString())
    cli(path.parent, "--rules", "simplify", "-o", path.parent)
    assert [listing(each.graph_def.node) for each in SavedModel.FromString(path.read_bytes()).meta_graphs] == [LEFT] * 2


@pytest.mark.parametrize(
    ("target", "complaint"),
    [
        ("papers", "not a SavedModel"),
        ("other", "'thesis.tex' in it would be lost"),
        ("other/thesis.tex", "this is a file"),
        ("model/inner", "inside the other"),
        (".", "inside the other"),
    ],
)
def test_nothing_but_a_saved_model_is_replaced(target, complaint, model, write, tmp_path):
    for name in "papers/thesis.tex", "other/thesis.tex", "other/saved_model.pb":
        write(name, "precious")
    before = contents(tmp_path)
    with pytest.raises(OutputError, match=complaint):
        irlog.analyze(model, "simplify").save(tmp_path / target)
    assert contents(tmp_path) == before


def test_links_stay_links_to_the_same_things(model, write, tmp_path):
    (model / "outer").symlink_to(os.path.relpath(write("blobs/weights", "weights"), model))
    (model / "inner").symlink_to("notes.md")
    result = irlog.analyze(model, "simplify")
    result.save(out := tmp_path / "deep/out")
    assert [(out / name).resolve() for name in ("outer", "inner")] == [tmp_path / "blobs/weights", out / "notes.md"]
    (model / "shared").symlink_to(out / "variables")
    with pytest.raises(OutputError, match="is a link into it"):
        result.save(out)


def test_a_failure_leaves_the_old_folder(model, write, tmp_path):
    write("out/saved_model.pb", "old")
    os.mkfifo(model / "pipe")
    before = contents(tmp_path)
    with pytest.raises(OutputError, match="cannot copy"):
        irlog.analyze(model, "simplify").save(tmp_path / "out")
    assert contents(tmp_path) == before


def test_a_folder_is_replaced_where_names_cannot_be_swapped(model, write, tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "_swapped", lambda *_: False)
    out = write("out/saved_model.pb", "old").parent
    irlog.analyze(model, "simplify").save(out)
    assert (nodes_in(out), sorted(tmp_path.iterdir())) == (LEFT, [model, out])


def test_a_saved_model_with_no_graph_is_refused(write, cli):
    done = cli(write("model/saved_model.pb", b"").parent, "--rules", "simplify")
    assert done.status == 2 and "not a SavedModel, or a truncated one" in done.err
