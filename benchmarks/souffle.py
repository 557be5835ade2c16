"""The native solver against compiled Soufflé, which must be on PATH, and DuckDB and pyDatalog where they apply.

Soufflé evaluates in the time of its process, less that of one which only loads the same files. So it is not
charged for each input's first index, and irlog is charged for all of its own.
"""

import json
import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import duckdb
import numpy as np
from xxhash import xxh3_64_hexdigest

from benchmarks.measure import ANALYZE, agree, best, in_turns, plot, process, table
from benchmarks.workloads import PROGRAMS, Workload, scattered, workloads
from irlog.api import open_source
from irlog.clock import Clock
from irlog.graph.columns import Column, distinct_rows
from irlog.program.link import Options, link
from irlog.solvers import Limits, choose
from irlog.subject import Subject

_UNLIMITED = Limits.for_input(0, 0)
_ROUNDS = 7


class Side(NamedTuple):
    evaluation: float
    process: float
    megabytes: float
    """Over what the process takes on one-row files."""
    compilation: float


def run(work: Path, ops: int) -> None:
    if not shutil.which("souffle"):
        raise SystemExit("souffle is not on PATH")
    evaluating, whole, compiling = [], [], {}
    for each in workloads(work, ops):
        folder, label = each.folder(work), (each.program, each.input)
        ours, theirs, rows = _side_by_side(each.program, folder, work)
        duck = _duckdb(each, folder, rows)
        evaluating.append((*label, theirs.evaluation, duck, ours.evaluation, theirs.evaluation / ours.evaluation))
        whole.append(
            (*label, theirs.process, ours.process, theirs.process / ours.process, theirs.megabytes, ours.megabytes)
        )
        compiling[each.program] = theirs.compilation, ours.compilation, theirs.compilation / ours.compilation
    headers = ["Rules", "Input", "Soufflé (s)", "DuckDB (s)", "irlog (s)", "Times Soufflé"]
    mean = ("geometric mean", "", "", "", "", geometric_mean(row[-1] for row in evaluating))
    table("Evaluating rules", headers, [*evaluating, mean])
    table("The same, with scattered ids", headers[:3] + headers[4:], _on_scattered(work, ops))
    mean_of_large = ("geometric mean", "the first three", "", "", geometric_mean(row[4] for row in whole[:3]), "", "")
    headers = ["Rules", "Input", "Soufflé (s)", "irlog (s)", "Times faster", "Soufflé (MB)", "irlog (MB)"]
    table("Whole processes, from `.facts` files", headers, [*whole, mean_of_large])
    headers = ["Rules", "Soufflé (s)", "irlog (s)", "Times faster"]
    table("Compiling a rule file", headers, [(program, *row) for program, row in compiling.items()])
    table("pyDatalog, on small inputs", ["Rules", "Input", "pyDatalog (s)", "irlog (s)"], _pydatalog(work))
    bars = {f"{row[0]}, {row[1]}": (row[-1], other[4]) for row, other in zip(evaluating, whole)}
    plot(work / "souffle.png", "Times faster than compiled Soufflé", bars, ["evaluating", "whole process"])


def solver_for(rules: Path, folder: Path) -> Callable[[], Column]:
    subject = Subject.of(open_source(folder))
    program = link(rules, subject.schema, Options(show=("answer",)))
    facts = subject.facts(program, Clock())
    solver = choose("native", program, facts)
    return lambda: next(iter((solver.solve(facts, _UNLIMITED, Clock()) or {}).values()))


def _on_scattered(work: Path, ops: int) -> list[tuple[object, ...]]:
    """The programs that neither order ids nor count with them."""
    found: list[tuple[object, ...]] = []
    for each in workloads(work, ops):
        if each.program not in ("numbering", "loops") and each.input != "SQLite":
            ours, theirs = (
                side.evaluation for side in _side_by_side(each.program, scattered(each).folder(work), work)[:2]
            )
            found.append((each.program, each.input, theirs, ours, theirs / ours))
    return found


def _side_by_side(program: str, folder: Path, work: Path) -> tuple[Side, Side, Column]:
    solve = solver_for(PROGRAMS / f"{program}.lp", folder)
    rows, short = distinct_rows(solve()), _first_rows(folder, work)
    command, our_compilation = _irlog_command(program, folder, work, rows)
    (single, compilation), (double, _), (loader, _) = _souffle_programs(program, folder, work, rows)
    commands = [*command, folder], [single, "-F", folder], [double, "-F", folder, "-j2"], [loader, "-F", folder]
    measures = [lambda: best(solve, 2)[0], *(partial(process, *each, times=1) for each in commands)]
    seconds, ours, *threaded, loading = in_turns(measures, _ROUNDS)
    theirs = min(threaded)
    agree(program, theirs.output.split(), ["answer", str(len(rows))])
    agree(program, json.loads(ours.output)["passes"][0]["relations"]["size"], [[len(rows)]])
    our_idle, their_idle = process(*command, short).megabytes, process(single, "-F", short).megabytes
    return (
        Side(seconds, ours.seconds, ours.megabytes - our_idle, our_compilation),
        Side(theirs.seconds - loading.seconds, theirs.seconds, theirs.megabytes - their_idle, compilation),
        rows,
    )


def _irlog_command(program: str, folder: Path, work: Path, rows: Column) -> tuple[list[object], float]:
    """What counts the answer's rows in a folder, and how long it compiles with an empty cache."""
    columns = ",".join("XYZ"[: rows.shape[1]])
    (work / "size.lp").write_text(f"size(N) :- N = #count {{ {columns} : answer({columns}) }}. #show size/1.")
    command = [ANALYZE, "--rules", PROGRAMS / f"{program}.lp", "--with", work / "size.lp"]
    command += "--solver", "native", "--format", "json"
    shutil.rmtree(work / "cold", ignore_errors=True)
    cold = process("env", f"IRLOG_CACHE={work / 'cold'}", *command, folder, times=1)
    return command, json.loads(cold.output)["seconds"]["compile"]


def _souffle_programs(program: str, folder: Path, work: Path, rows: Column) -> list[tuple[Path, float]]:
    """For one thread, for two, and only to load the files. Its answer is compared first."""
    arities = {path.stem: len(path.open().readline().split()) for path in sorted(folder.glob("*.facts"))}
    inputs = "".join(
        f".decl {name}({', '.join(f'c{index}: number' for index in range(arity))})\n.input {name}\n"
        for name, arity in arities.items()
    )
    rules = inputs + (PROGRAMS / f"{program}.dl").read_text()
    (work / "interpreted.dl").write_text(f"{rules}.output answer\n")
    process("souffle", "-F", folder, "-D", work, work / "interpreted.dl", times=1)
    agree(program, distinct_rows(np.loadtxt(work / "answer.csv", np.int32, ndmin=2)).tobytes(), rows.tobytes())
    loader = _compiled(inputs + "".join(f".printsize {name}\n" for name in arities), 1, work)
    return [*(_compiled(f"{rules}.printsize answer\n", threads, work) for threads in (1, 2)), loader]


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
            ours, rows = best(solver_for(rules.with_suffix(".lp"), folder := each.folder(work)), 5)
            pyDatalog.clear()
            for path in folder.glob("*.facts"):
                for row in np.loadtxt(path, int, ndmin=2).tolist():
                    pyDatalog.assert_fact(path.stem, *row)
            pyDatalog.load(rules.read_text())
            seconds, answer = best(partial(pyDatalog.ask, f"answer({','.join('XY'[: rows.shape[1]])})"), 1)
            agree(f"{each.program} on pyDatalog", sorted(map(list, answer.answers)), sorted(rows.tolist()))
            found.append((each.program, each.input, seconds, ours))
    return found
