import csv
import io
import json
import signal
import subprocess

import pytest
from support.graphs import graph, op, ops_of, sink
from support.onnx_models import model
from support.processes import ANALYZE

from irlog.report import progress

SOURCE = graph(op("a", "neg", "x"), op("b", "neg", "x"), sink("s", "b"))


def test_json(write, cli, solver):
    path = write("g.json", SOURCE)
    done = cli(path, "--rules", "cse", "--rules", "liveness", "--format", "json", "--solver", solver)
    report = json.loads(done.out)
    assert (done.status, done.err, done.out.count("\n")) == (0, "", 1)
    assert list(report.pop("seconds")) == ["read", "lower", "compile", "solve", "apply", "write"]
    assert report == {
        "input": str(path),
        "ops_before": 3,
        "ops_after": 2,
        "passes": [
            {"rules": "cse", "solver": solver, "relations": {"duplicate": [["b", "a"]]}},
            {"rules": "liveness", "solver": solver, "relations": {"dead": []}},
        ],
    }
    assert list(path.parent.iterdir()) == [path]


def test_table(write, cli):
    done = cli(write("g.json", graph(op("a\x1b[2J", "k", "", "u"), op("007", "k"))), "--rules", "cse")
    assert done.out.splitlines()[1:] == [
        "",
        "duplicate: 1 row (cse, on clingo)",
        "Op    Kept",
        "----  --------",
        "007   a\\x1b[2J",
    ]


def test_csv_keeps_names_as_text(write, cli):
    path = write("g.json", graph(op("=1+1", "k"), op('a,"b\n', "k", "", "v")))
    rows = list(csv.reader(io.StringIO(cli(path, "--rules", "liveness", "--format", "csv").out, newline="")))
    assert rows == [[str(path), "liveness", "dead", name] for name in ("'=1+1", 'a,"b\n')]


def test_options(write, cli, tmp_path):
    rules, extra = write("r.lp", "r(n, Op) :- mine(Op). #show r/2."), write("w.lp", 'mine(Op) :- kind(Op, "print").')
    done = cli(
        write("g.json", SOURCE),
        "--rules",
        rules,
        "--with",
        extra,
        "-c",
        "n=7",
        "--show",
        "outcast",
        "--outputs",
        "b, a",
        "--format",
        "JSON",
    )
    assert json.loads(done.out)["passes"][0]["relations"] == {"r": [[7, "s"]], "outcast": [["a"], ["b"]]}


def test_several_inputs_go_to_a_folder_and_a_bad_one_costs_only_itself(write, cli, tmp_path):
    inputs = write("one.json", SOURCE), write("bad.json", "{"), write("two.json", SOURCE)
    done = cli(*inputs, "--rules", "simplify", "-o", tmp_path / "out", "--format", "json")
    assert (done.status, len(done.out.splitlines())) == (2, 2)
    assert "bad.json" in done.err
    outputs = {path.name: list(ops_of(json.loads(path.read_text()))) for path in (tmp_path / "out").iterdir()}
    assert outputs == {"one.json": ["b", "s"], "two.json": ["b", "s"]}


@pytest.mark.parametrize(
    ("name", "content", "rules", "status", "cause"),
    [
        ("m.onnx", model("g (float x) => (float y) { y = Neg(x) }").SerializeToString()[:30], "", 2, "truncated"),
        ("g.json", graph(sink("s", "ghost")), "", 2, "op 's' reads 'ghost'"),
        ("g.json", SOURCE, "dead(Op) :- op(Op) not live(Op).", 2, "r.lp:1:20: syntax error"),
        ("g.json", SOURCE, 'delete(Op) :- kind(Op, "neg").', 1, 'delete("b") removes the value "b", which the op "s"'),
        ("g.json", SOURCE, 'error("no prints", Op) :- kind(Op, "print").', 1, 'error("no prints","s")'),
        ("g.json", SOURCE, ":- op(_).", 1, "no answer set"),
        ("g.txt", "", "", 2, ".json, "),
    ],
    ids=range(7),
)
def test_a_failure_is_short_and_leaves_the_output_alone(name, content, rules, status, cause, write, cli, solver):
    output = write("out/" + name, "precious")
    done = cli(write(name, content), "--rules", write("r.lp", rules), "-o", output, "--solver", solver)
    assert (done.status, done.out) == (status, "")
    assert cause in done.err
    assert len(done.err.splitlines()) <= 3
    assert [path.read_text() for path in output.parent.iterdir()] == ["precious"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("g.json", "--rules"),
        ("missing.json --rules cse", "cannot read missing.json"),
        ("g.json --rules livenes", "shipped passes: "),
        ("g.json --rules cse --with missing.lp", "cannot read the rule file missing.lp"),
        ("g.json --rules cse --show duplicat", "did you mean duplicate"),
        ("g.json --rules cse --outputs ghost", "no value 'ghost'"),
        ("g.json --rules cse -c n", "NAME=VALUE"),
        ("g.json --rules cse -c n=Upper", "cannot set the constant"),
        ("g.json --rules cse -o out.onnx", "end its name in .json"),
        ("g.json --rules cse -o g.json/out.json", "not a folder"),
        ("g.json facts/g.json --rules cse -o out", "would overwrite each other"),
        ("facts --rules r.lp -o out", "nothing to write"),
    ],
)
def test_bad_usage(arguments, cause, write, cli, tmp_path, monkeypatch):
    for name, content in {"g.json": SOURCE, "facts/g.json": SOURCE, "facts/n.facts": "1", "r.lp": ""}.items():
        write(name, content)
    monkeypatch.chdir(tmp_path)
    done = cli(*arguments.split())
    assert (done.status, done.out) == (2, "")
    assert cause in done.err


def test_long_work_shows_progress(capsys, monkeypatch):
    monkeypatch.setattr(progress, "DELAY", 0.001)
    clock, shown = progress.Clock(), ""
    with clock.stage("solve"), progress.progress("g.json", clock):
        while not shown:
            shown = capsys.readouterr().err
    assert shown.startswith("g.json: solve")


def test_ctrl_c_stops_a_solver(write, solver):
    rules = write("slow.lp", "n(1..100000). r :- n(X), n(Y), n(Z), (X ^ Y) + (Y ^ Z) < 0.")
    with subprocess.Popen(
        [ANALYZE, write("g.json", SOURCE), "--rules", rules, "--solver", solver],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job would ignore it.
    ) as process:
        try:
            assert any("solve" in line for line in process.stderr)
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=60) == 130
        finally:
            process.kill()
        assert "Traceback" not in process.stderr.read()
