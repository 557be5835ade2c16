import json
import os

import pytest
from support.graphs import graph, op
from support.random_graphs import random_graph


@pytest.fixture
def corpus(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed in range(4):
        write(f"in/{'deep/' * (seed % 2)}g{seed}.JSON", random_graph(seed))
    write("in/notes.txt", "not an input")
    write("in/bad.json", "{")
    return "in", "--rules", "liveness", "--format", "csv"


def written(folder):
    return {str(path.relative_to(folder)): json.loads(path.read_text()) for path in folder.rglob("*.JSON")}


def test_a_folder_in_parallel_gives_what_it_does_in_turn(corpus, cli, tmp_path):
    in_turn, in_parallel = cli(*corpus, "-o", "one"), cli(*corpus, "-o", "two", "--jobs", "2")
    assert in_turn == in_parallel
    assert (in_turn.status, in_turn.err.splitlines()[-1]) == (2, "5 inputs: 4 done, 1 failed")
    assert sorted(written(tmp_path / "one")) == ["deep/g1.JSON", "deep/g3.JSON", "g0.JSON", "g2.JSON"]
    assert written(tmp_path / "one") == written(tmp_path / "two")


def test_an_output_folder_inside_the_corpus_is_not_read(corpus, cli):
    assert cli(*corpus, "-o", "in/out") == cli(*corpus, "-o", "in/out")


def test_a_crashed_worker_costs_only_its_file(corpus, cli, write, tmp_path, monkeypatch):
    write(
        "hook/sitecustomize.py",
        "import os, sys\nsys.addaudithook(lambda event, args: event == 'open' and str(args[0]).endswith('g0.JSON') and os.abort())",
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "hook"), prepend=os.pathsep)
    done = cli(*corpus, "-o", "out", "--jobs", "2")
    assert "g0.JSON: its worker crashed" in done.err
    assert sorted(written(tmp_path / "out")) == ["deep/g1.JSON", "deep/g3.JSON", "g2.JSON"]


def test_a_rerun_skips_just_what_is_unchanged(corpus, cli, write, tmp_path):
    arguments = *corpus, "-o", "out", "--with", write("w.lp", "")
    first, second = cli(*arguments), cli(*arguments, "--skip-done")
    assert (second.out, second.err.splitlines()[-1]) == (first.out, "5 inputs: 0 done, 1 failed, 4 skipped")
    write("in/g0.JSON", graph(op("new", "f")))
    (tmp_path / "out/g2.JSON").unlink()
    assert cli(*arguments, "--skip-done").err.endswith("2 done, 1 failed, 2 skipped\n")
    write("w.lp", 'dont_touch(Op) :- kind(Op, "neg").')
    assert cli(*arguments, "--skip-done").err.endswith("4 done, 1 failed\n")


def test_a_folder_with_nothing_to_read(cli, tmp_path):
    assert "nothing to read" in cli(tmp_path, "--rules", "cse").err
