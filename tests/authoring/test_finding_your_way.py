import json
import subprocess
import sys

import pytest
from support.graphs import graph, op, sink
from support.manual import ROOT
from support.processes import ANALYZE
from support.random_graphs import random_graph

import irlog
from irlog.cli.catalogue import reference_page
from irlog.program import library

SOURCE = graph(op("a", "neg", "x"), op("b", "neg", "x"), op("d", "abs", "a"), sink("s", "b"))


def test_list(cli):
    everything, some = cli("--list").out, cli("--list", "outcast").out
    assert all(f"--rules {name}: " in everything for name in library.passes())
    assert "  outcast(Value: value)\n      A result of some function." in some
    assert "kind(" not in some


def test_the_reference_page_is_current():
    """To bring it up to date: python -m irlog.cli.catalogue > docs/relations.md"""
    assert (ROOT / "docs/relations.md").read_text(encoding="utf-8") == reference_page()


def test_copy_never_overwrites(cli, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("--copy", "cse").status == 0
    assert irlog.analyze(SOURCE, "cse.lp").relations == {"duplicate": [("b", "a")]}
    write("cse.lp", "edited")
    assert (cli("--copy", "cse").status, cli("--copy", "nothing like it").status) == (2, 2)
    assert (tmp_path / "cse.lp").read_text() == "edited"


def test_queries(cli, write, solver):
    result = irlog.analyze(SOURCE, "liveness", solver)
    assert result.query('dead(Op), kind(Op, Kind), not operand(Op, _, "x")') == [("d", "abs")]
    assert result.query("N = #count { Op : live(Op) }") == [(2,)]
    done = cli(write("g.json", SOURCE), "--query", 'kind(Op, "abs")', "--query", 'op("a")')
    assert done.out.split("\n") == ["", 'kind(Op, "abs"): 1 row', "Op", "----", "d", "", 'op("a"): yes', ""]


@pytest.mark.parametrize("rules", ["liveness", "cse", "loops", "deadness"])
def test_stock_clingo_runs_a_dump_to_the_same_answer(rules, tmp_path):
    result = irlog.analyze(random_graph(7), rules)
    result.dump(tmp_path / "all.lp")
    done = subprocess.run(
        [sys.executable, "-m", "clingo", "--outf=2", tmp_path / "all.lp"], capture_output=True, text=True
    )
    (witness,) = json.loads(done.stdout)["Call"][0]["Witnesses"]
    expected = {f"{name}({','.join(row)})" for name, rows in result.relations.items() for row in rows}
    assert expected
    assert ({atom.replace('"', "") for atom in witness["Value"]}, done.stderr) == (expected, "")


def test_exported_facts_read_back(write, cli, tmp_path):
    assert cli(write("g.json", SOURCE), "--rules", "liveness", "--export-facts", tmp_path / "facts").status == 0
    assert (tmp_path / "facts/dead.facts").read_text() == "a\nd\n"
    rules = write("r.lp", "r(Kind, Value) :- dead(Op), kind(Op, Kind), operand(Op, 0, Value).")
    assert irlog.analyze(tmp_path / "facts", rules).relations == {"r": [("abs", "a"), ("neg", "x")]}


def test_a_name_that_a_facts_file_cannot_hold(tmp_path):
    with pytest.raises(irlog.OutputError, match="has a tab"):
        irlog.analyze(graph(op("a\tb", "f", "", "v")), "liveness").export_facts(tmp_path / "facts")


def test_profile(write, cli, solver):
    done = cli(
        write("g.json", SOURCE),
        "--rules",
        write("r.lp", "r(Op) :- op(Op).\nq(Op) :- r(Op), operand(Op, _, V), incast(V)."),
        "--profile",
        "--solver",
        solver,
        "--format",
        "json",
    )
    rows = {each["relations"]: (each["rows"], each["place"][-6:]) for each in json.loads(done.out)["profile"]}
    assert rows == {"r/1": (4, "r.lp:1"), "q/1": (2, "r.lp:2")}


def test_watch_shows_what_changed_and_survives_mistakes(write):
    path, rules = write("g.json", SOURCE), write("r.lp", '#include "lib.lp". r(Op) :- wanted(Kind), kind(Op, Kind).')
    write("lib.lp", 'wanted("neg").')
    process = subprocess.Popen(
        [ANALYZE, path, "--rules", rules, "--watch"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )

    def next_run():
        lines = []
        while not (line := process.stdout.readline()).startswith("-- 0") and "watching" not in line:
            assert line
            lines.append(line.strip())
        return lines

    try:
        assert next_run()[-2:] == ["a", "b"]
        path.unlink()
        write("lib.lp", "wanted(")
        assert "syntax error" in next_run()[0]
        write("lib.lp", 'wanted("abs").')
        assert next_run()[-3:] == ["- r(a)", "- r(b)", "+ r(d)"]
    finally:
        process.kill()
        process.communicate()


TEST = f"""# The negations.
g.json --rules mine.lp
-- g.json --
{json.dumps(SOURCE)}
-- expected --
r(a)
"""


def test_rule_tests_fail_update_and_pass(write, cli, tmp_path):
    write("mine.lp", 'r(Op) :- kind(Op, "neg").')
    path = write("one.lptest", "\ufeff" + TEST.replace("\n", "\r\n") + "\r\n")
    failed = cli("--test", tmp_path)
    assert (failed.status, failed.out.splitlines()[-2:]) == (1, ["+r(b)", "0 passed, 1 failed"])
    assert cli("--update", path).status == 0
    assert path.read_text() == TEST + "r(b)\n"
    assert cli("--test", path).out == "1 passed, 0 failed\n"


def test_a_rule_test_writes_nothing_outside_its_scratch_folder(write, cli):
    done = cli("--test", write("bad.lptest", TEST.replace("-- g.json", "-- ../g.json")))
    assert (done.status, "plain relative path" in done.err) == (2, True)


def test_our_own_rule_tests(cli, solver):
    done = cli("--test", ROOT / "tests/rules", "--solver", solver)
    assert done.status == 0, done.out + done.err
    assert {path.stem for path in (ROOT / "tests/rules").iterdir()} >= set(library.passes())
