"""What a person waits for: start-up, compiling, a rerun under `--watch`, and where `auto` should change solver."""

import json
import shutil
import subprocess
from functools import partial
from pathlib import Path
from time import perf_counter

from benchmarks.graphs import conditionals, random_dag, saved
from benchmarks.measure import ANALYZE, in_turns, process, table
from irlog.program import library


def run(work: Path, ops: int) -> None:
    rows = []
    for size in 10, 100, 300, 1000, 3000, 10_000:
        for rules in "liveness", "simplify":
            command = ANALYZE, saved(random_dag, size, work), "--rules", rules, "--format", "json", "--solver"
            runs = in_turns([partial(process, *command, solver, times=1) for solver in ("clingo", "native", "auto")], 7)
            rows.append(
                (rules, size, *(each.seconds for each in runs), json.loads(runs[2].output)["passes"][0]["solver"])
            )
    table(
        "Whole processes on small graphs",
        ["Rules", "Ops", "clingo (s)", "Native (s)", "`auto` (s)", "It took"],
        sorted(rows),
    )
    compiling = [(rules, *_compiling(rules, work)) for rules in library.passes()]
    table("Compiling a shipped pass", ["Rules", "With an empty cache (s)", "After an edit (s)"], compiling)
    table(
        "`--watch` on 10,000 ops",
        ["Rules", "From save to output (s)"],
        [(each, _watched(each, work)) for each in ("liveness", "simplify")],
    )


def _edited(rules: str, work: Path, edit: int) -> Path:
    """A copy of the pass, with one more rule."""
    path = work / "edited.lp"
    path.write_text(
        f"{library.find_pass(rules).read_text()}\nmine(Op) :- operand(Op, _, V), V \\ 9973 = {edit}. #show mine/1."
    )
    return path


def _compiling(rules: str, work: Path) -> list[float]:
    shutil.rmtree(work / "cold", ignore_errors=True)
    graph = saved(conditionals if rules in ("deadness", "clusters") else random_dag, 10_000, work)
    command = "env", f"IRLOG_CACHE={work / 'cold'}", ANALYZE, graph, "--solver", "native", "--format", "json", "--rules"
    return [
        json.loads(process(*command, _edited(rules, work, edit), times=1).output)["seconds"]["compile"]
        for edit in (1, 2)
    ]


def _watched(rules: str, work: Path) -> float:
    command = [ANALYZE, str(saved(random_dag, 10_000, work)), "--rules", str(_edited(rules, work, 0)), "--watch"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as watching:
        assert watching.stderr
        watching.stderr.readline()
        timings = []
        for edit in range(1, 6):
            _edited(rules, work, edit)
            start = perf_counter()
            watching.stderr.readline()
            timings.append(perf_counter() - start)
        watching.kill()
    return max(timings)
