"""The native solver against compiled Soufflé, which must be on PATH, and DuckDB and pyDatalog where they apply.

Soufflé evaluates in the time of its process, less that of one which only loads the same files. So it is not
charged for each input's first index, and irlog is charged for all of its own.
"""

import json
import shutil
import sys
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import duckdb
import numpy as np
from xxhash import xxh3_64_hexdigest

from benchmarks.measure import ANALYZE, Run, agree, best, plot, process, table
from benchmarks.workloads import PROGRAMS, Workload, scattered, workloads
from irlog.api import open_source
from irlog.clock import Clock
from irlog.graph.columns import Column, distinct_rows
from irlog.program.link import Options, link
from irlog.solvers import Limits, choose
from irlog.subject import Subject

_UNLIMITED = Limits.for_input(0, 0)


class Side(NamedTuple):
    evaluation: float
    process: float
    megabytes: float
    """Over what the process takes on empty files."""
    compilation: float


def run(work: Path, ops: int) -> None:
    if not shutil.which("souffle"):
        raise SystemExit("souffle is not on PATH")
    evaluating, whole, compiling = [], [], {}
    for each in workloads(work, ops):
        folder = each.folder(work)
        ours, rows = _irlog(each, folder, work)
        theirs = _souffle(each, folder, work, rows)
        label = each.program, each.input
        evaluating.append(
            (
                *label,
                theirs.evaluation,
                _duckdb(each, folder, rows),
                ours.evaluation,
                theirs.evaluation / ours.evaluation,
            )
        )
        whole.append(
            (*label, theirs.process, ours.process, theirs.process / ours.process, theirs.megabytes, ours.megabytes)
        )
        compiling[each.program] = (
            each.program,
            theirs.compilation,
            ours.compilation,
            theirs.compilation / ours.compilation,
        )
    mean = ("geometric mean", "", "", "", "", geometric_mean(row[-1] for row in evaluating))
    table(
        "Evaluating rules",
        ["Rules", "Input", "Soufflé (s)", "DuckDB (s)", "irlog (s)", "Times Soufflé"],
        [*evaluating, mean],
    )
    table(
        "The same, with scattered ids",
        ["Rules", "Input", "Soufflé (s)", "irlog (s)", "Times Soufflé"],
        _on_scattered(work, ops),
    )
    mean_of_large = ("geometric mean", "the first three", "", "", geometric_mean(row[4] for row in whole[:3]), "", "")
    headers = ["Rules", "Input", "Soufflé (s)", "irlog (s)", "Times faster", "Soufflé (MB)", "irlog (MB)"]
    table("Whole processes, from `.facts` files", headers, [*whole, mean_of_large])
    table("Compiling a rule file", ["Rules", "Soufflé (s)", "irlog (s)", "Times faster"], list(compiling.values()))
    table("pyDatalog, on small inputs", ["Rules", "Input", "pyDatalog (s)", "irlog (s)"], _pydatalog(work))
    bars = {f"{row[0]}, {row[1]}": (row[-1], other[4]) for row, other in zip(evaluating, whole)}
    plot(work / "souffle.png", "Times faster than compiled Soufflé", bars, ["evaluating", "whole process"])


def _on_scattered(work: Path, ops: int) -> list[tuple[object, ...]]:
    """The programs that neither order ids nor count with them."""
    found: list[tuple[object, ...]] = []
    for each in workloads(work, ops):
        if each.program not in ("numbering", "loops") and each.input != "SQLite":
            folder = scattered(each).folder(work)
            ours, rows = evaluated(PROGRAMS / f"{each.program}.lp", folder)
            theirs = _souffle(each, folder, work, rows).evaluation
            found.append((each.program, each.input, theirs, ours, theirs / ours))
    return found


def evaluated(rules: Path, folder: Path, times: int = 5) -> tuple[float, Column]:
    subject = Subject.of(open_source(folder))
    program = link(rules, subject.schema, Options(show=("answer",)))
    facts = subject.facts(program, Clock())
    seconds, answer = best(partial(choose("native", program, facts).solve, facts, _UNLIMITED, Clock()), times)
    return seconds, distinct_rows(next(iter((answer or {}).values())))


def _irlog(workload: Workload, folder: Path, work: Path) -> tuple[Side, Column]:
    rules = PROGRAMS / f"{workload.program}.lp"
    seconds, rows = evaluated(rules, folder)
    columns = ",".join("XYZ"[: rows.shape[1]])
    (work / "size.lp").write_text(f"size(N) :- N = #count {{ {columns} : answer({columns}) }}. #show size/1.")
    options = "--rules", rules, "--with", work / "size.lp", "--solver", "native", "--format", "json"
    full, idle = (process(ANALYZE, each, *options, times=5) for each in (folder, _first_rows(folder, work)))
    agree(workload.program, json.loads(full.output)["passes"][0]["relations"]["size"], [[len(rows)]])
    shutil.rmtree(work / "cold", ignore_errors=True)
    cold = process("env", f"IRLOG_CACHE={work / 'cold'}", ANALYZE, folder, *options, times=1)
    return Side(
        seconds, full.seconds, full.megabytes - idle.megabytes, json.loads(cold.output)["seconds"]["compile"]
    ), rows


def _souffle(workload: Workload, folder: Path, work: Path, rows: Column) -> Side:
    arities = {path.stem: len(path.open().readline().split()) for path in sorted(folder.glob("*.facts"))}
    inputs = "".join(
        f".decl {name}({', '.join(f'c{index}: number' for index in range(arity))})\n.input {name}\n"
        for name, arity in arities.items()
    )
    rules = inputs + (PROGRAMS / f"{workload.program}.dl").read_text()
    (work / "interpreted.dl").write_text(f"{rules}.output answer\n")
    process("souffle", "-F", folder, "-D", work, work / "interpreted.dl", times=1)
    agree(workload.program, distinct_rows(np.loadtxt(work / "answer.csv", np.int32, ndmin=2)).tobytes(), rows.tobytes())

    programs = {threads: _compiled(f"{rules}.printsize answer\n", threads, work) for threads in (1, 2)}
    full = min(process(programs[threads][0], "-F", folder, f"-j{threads}", times=3) for threads in programs)
    agree(workload.program, full.output.split(), ["answer", str(len(rows))])
    loading = process(_compiled(inputs + "".join(f".printsize {name}\n" for name in arities), 1, work)[0], "-F", folder)
    idle: Run = process(programs[1][0], "-F", _first_rows(folder, work))
    return Side(full.seconds - loading.seconds, full.seconds, full.megabytes - idle.megabytes, programs[1][1])


def _compiled(text: str, threads: int, work: Path) -> tuple[Path, float]:
    """The executable, and how long Soufflé took to make it."""
    path = work / f"souffle_{xxh3_64_hexdigest(text.encode())}_{threads}"
    if not path.with_suffix(".seconds").exists():
        path.with_suffix(".dl").write_text(text)
        made = process("souffle", f"-j{threads}", "-o", path, path.with_suffix(".dl"), times=1)
        path.with_suffix(".seconds").write_text(str(made.seconds))
    return path, float(path.with_suffix(".seconds").read_text())


def _first_rows(folder: Path, work: Path) -> Path:
    shutil.rmtree(short := work / "first_rows", ignore_errors=True)
    short.mkdir()
    for path in folder.glob("*.facts"):
        (short / path.name).write_text(path.open().readline())
    return short


def _duckdb(workload: Workload, folder: Path, rows: Column) -> float | str:
    if not (query := PROGRAMS / f"{workload.program}.sql").exists():
        return ""
    with duckdb.connect() as database:
        for path in folder.glob("*.facts"):
            names = list("abc"[: len(path.open().readline().split())])
            database.read_csv(str(path), sep="\t", header=False, columns=dict.fromkeys(names, "int")).create(path.stem)
        seconds, found = best(lambda: database.sql(query.read_text()).fetchnumpy(), 2)
    agree(
        f"{workload.program} on DuckDB", distinct_rows(np.stack(list(found.values()), axis=1)).tolist(), rows.tolist()
    )
    return seconds


def _pydatalog(work: Path) -> list[tuple[object, ...]]:
    from pyDatalog import pyDatalog

    sys.setrecursionlimit(100_000)
    found: list[tuple[object, ...]] = []
    for each in workloads(work, 1000):
        if each.input != "SQLite" and (rules := PROGRAMS / f"{each.program}.pydatalog").exists():
            ours, rows = evaluated(rules.with_suffix(".lp"), folder := each.folder(work))
            pyDatalog.clear()
            for path in folder.glob("*.facts"):
                for row in np.loadtxt(path, int, ndmin=2).tolist():
                    pyDatalog.assert_fact(path.stem, *row)
            pyDatalog.load(rules.read_text())
            seconds, answer = best(partial(pyDatalog.ask, f"answer({','.join('XY'[: rows.shape[1]])})"), 1)
            agree(f"{each.program} on pyDatalog", sorted(map(list, answer.answers)), rows.tolist())
            found.append((each.program, each.input, seconds, ours))
    return found
