"""`.pt2` files: what survives, and what is refused."""

import io
import json
import pickle
import zipfile
from pathlib import Path

import pytest
import torch
from support.fx_behaviour import behaviour, calls, exported
from torch import nn

import irlog

X = torch.arange(-7.0, 9.0).reshape(4, 4)
MODEL, WEIGHTS = "models/model.json", "data/weights/model_weights_config.json"
CONSTANTS, SAMPLES = "data/constants/model_constants_config.json", "data/sample_inputs/model.pt"


class Model(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer, self.tied, self.constant = nn.Linear(4, 4), nn.Linear(4, 4), torch.ones(4)
        self.tied.weight = self.layer.weight

    def forward(self, x):
        return (self.layer(x) * self.layer(x) + self.tied(x) + self.constant).reshape(x.shape[0] * 4)[: x.shape[0] // 2]


@pytest.fixture(scope="module")
def program():
    return torch.export.export(Model(), (X,), dynamic_shapes=({0: torch.export.Dim.AUTO},))


@pytest.fixture
def archive(program, tmp_path):
    """Saves the program, with some records replaced or added. A function edits the record's JSON."""

    def archive(changes=None, name="in.pt2"):
        torch.export.save(program, stream := io.BytesIO(), extra_files={"notes/é.txt": "kept"})
        with zipfile.ZipFile(stream) as source, zipfile.ZipFile(tmp_path / name, "w") as target:
            records = {each.partition("/")[2]: source.read(each) for each in source.namelist()}
            for record, change in (changes or {}).items():
                if callable(change):
                    change(document := json.loads(records[record]))
                records[record] = json.dumps(document) if callable(change) else change
            for record, content in records.items():
                target.writestr(f"archive/{record}", content)
        return tmp_path / name

    return archive


@pytest.mark.parametrize("rules", ["simplify", "clusters"])
def test_round_trip_in_place(rules, archive, program, cli):
    path = archive({"other/blob": b"\xff\0"}, "MODEL.PT2")
    done = cli(path, "--rules", rules, "-o", path)
    assert done.status == 0, done.err
    with path.open("rb") as stream:
        output = torch.export.load(stream, extra_files=(extras := {"notes/é.txt": ""}))
    assert behaviour(output, X[:3].repeat(2, 1)) == behaviour(program, X[:3].repeat(2, 1))
    assert (calls(output).count("linear"), "wrap" in calls(output)) == (
        (2, False) if rules == "simplify" else (3, True)
    )
    assert output.state_dict["tied.weight"].data_ptr() == output.state_dict["layer.weight"].data_ptr()
    assert output._guards_code == program._guards_code
    assert extras == {"notes/é.txt": "kept"}
    assert zipfile.ZipFile(path).read("archive/other/blob") == b"\xff\0"
    assert cli(path, "--rules", "simplify").status == 0


class Touch:
    """Unpickling it makes a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def saved(content):
    torch.save(content, stream := io.BytesIO())
    return stream.getvalue()


def graph_of(document):
    return document["graph_module"]["graph"]


def harmful(marker):
    code, blob = f"open({str(marker)!r}, 'w')", saved((Touch(marker),))

    def payload(**fields):
        return lambda document: next(iter(document["config"].values())).update(fields)

    def size(text):
        return lambda document: graph_of(document)["tensor_values"]["x"]["sizes"][0]["as_expr"].update(expr_str=text)

    def layout(document):
        context = json.dumps([{"__enum__": True, "fqn": "this:s", "name": "a"}])
        spec = {"type": "builtins.dict", "context": context, "children_spec": []}
        document["graph_module"]["module_call_graph"][0]["signature"]["out_spec"] = json.dumps([1, spec])

    return {
        "examples": {SAMPLES: blob},
        "weight": {WEIGHTS: payload(use_pickle=True, path_name="blob"), "data/weights/blob": blob},
        "constant": {CONSTANTS: payload(use_pickle=True, path_name="tensor_9"), "data/constants/tensor_9": blob},
        "object": {
            CONSTANTS: payload(path_name="opaque_obj_0"),
            "data/constants/opaque_obj_0": pickle.dumps(Touch(marker)),
        },
        "old weights": {"data/weights/model.pt": blob},
        "old constants": {"data/constants/model.pt": blob},
        "library": {"data/aotinductor/model/model.so": b""},
        "size": {MODEL: size(code)},
        "text in a size": {MODEL: size(f"Max({code!r}, 1)")},
        "name": {MODEL: lambda document: graph_of(document)["inputs"][-1]["as_tensor"].update(name=f"x={code}")},
        "function": {
            MODEL: lambda document: graph_of(document)["nodes"][0]["inputs"][0].update(
                arg={"as_operator": "torch.load"}
            )
        },
        "import": {MODEL: layout},
    }


@pytest.mark.parametrize("where", harmful(Path()))
def test_no_part_of_an_archive_runs_code(where, archive, cli, tmp_path):
    marker = tmp_path / "ran"
    done = cli(archive(harmful(marker)[where]), "--rules", "simplify", "-o", tmp_path / "out.pt2")
    assert done.status == 2
    assert "could run code" in done.err
    assert not marker.exists() and not (tmp_path / "out.pt2").exists()


def test_check_refuses_a_wrong_rewrite(archive, cli, write, tmp_path):
    wrong = write("wrong.lp", 'replace(V, W) :- kind(Op, "aten.mul.Tensor"), result(Op, 0, V), operand(Op, 0, W).')
    done = cli(archive(), "--rules", wrong, "--check", "-o", tmp_path / "out.pt2")
    assert done.status == 1
    assert "output slice_1 differs" in done.err
    assert not (tmp_path / "out.pt2").exists()
    assert (
        cli(archive(), "--rules", "simplify", "--rules", "clusters", "--check", "-o", tmp_path / "out.pt2").status == 0
    )


def test_a_run_leaves_guard_code_alone(archive, tmp_path):
    marker = tmp_path / "ran"
    graph = irlog.load(archive({MODEL: lambda document: document.update(guards_code=[f"open({str(marker)!r}, 'w')"])}))
    assert graph.origin.outputs(graph, {})["slice_1"].shape == (2,)
    assert not marker.exists()


def test_a_run_opens_no_file(tmp_path):
    graph = torch.fx.Graph()
    graph.output(graph.call_function(torch.ops.aten.from_file.default, (str(tmp_path / "made"), True, 4)))
    loaded = irlog.load(torch.fx.GraphModule(nn.Module(), graph))
    with pytest.raises(irlog.UsageError, match="reads or writes a file"):
        loaded.origin.outputs(loaded, {})
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({MODEL: b"{"}, "torch cannot load it"),
        ({MODEL: lambda document: graph_of(document)["nodes"][0].update(target="torch.ops.my.op.default")}, "my.op"),
        ({"models/second.json": b"{}"}, "2 exported programs"),
        ({"archive_version": b"9"}, "archive version '9'"),
        ({"data/weights/weight_0": b"1234"}, "torch cannot load it"),
    ],
)
def test_a_damaged_archive(changes, message, archive, cli):
    done = cli(archive(changes), "--rules", "simplify")
    assert done.status == 2
    assert message in done.err


@pytest.mark.parametrize("size", [0, 100, 3000])
def test_a_truncated_file(size, archive, write, cli):
    done = cli(write("cut.pt2", archive().read_bytes()[:size]), "--rules", "simplify")
    assert done.status == 2
    assert "not a whole archive" in done.err


def test_a_full_disk_is_a_message(archive):
    with pytest.raises(irlog.OutputError, match="No space left"):
        irlog.analyze(archive(), "simplify").save("/dev/full")


def test_only_an_exported_program_is_saved(tmp_path):
    program = exported(lambda x: x.sin() + x.sin(), X)
    irlog.analyze(program, "simplify").save(tmp_path / "out.pt2")
    assert calls(torch.export.load(tmp_path / "out.pt2")) == ["sin", "add"]
    with pytest.raises(irlog.OutputError, match="only an ExportedProgram"):
        irlog.analyze(program.graph_module, "simplify").save(tmp_path / "out.pt2")
