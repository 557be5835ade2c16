"""Inputs for the programs in `programs/`, as folders of integer `.facts` files."""

import random
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

import irlog
from benchmarks import graphs
from irlog.clock import Clock
from irlog.facts.tables import Predicate
from irlog.graph.columns import Column, distinct_rows
from irlog.passes import Pass
from irlog.program import library
from irlog.program.link import Options, link
from irlog.subject import Subject

Relations = dict[str, Column]
PROGRAMS = Path(__file__).with_name("programs")


class Workload(NamedTuple):
    program: str
    input: str
    make: Callable[[], Relations]

    def folder(self, work: Path, rules: str | None = None) -> Path:
        folder = work / "facts" / f"{self.program} {self.input}".replace(" ", "_").replace(",", "")
        if not (folder / "complete").exists():
            folder.mkdir(parents=True, exist_ok=True)
            rules = rules or (PROGRAMS / f"{self.program}.lp").read_text()
            for name, rows in self.make().items():
                if f" {name}(" in rules:
                    lines = ("\t".join(map(str, row)) + "\n" for row in distinct_rows(rows).tolist())
                    (folder / f"{name}.facts").write_text("".join(lines))
            (folder / "complete").touch()
        return folder


def scattered(workload: Workload) -> Workload:
    """The same input with its ids renamed across 30 bits, which leaves every index to hashing."""

    def make() -> Relations:
        return {name: rows.astype(np.int64) * 506_832_829 % 2**30 for name, rows in workload.make().items()}

    return Workload(workload.program, f"{workload.input}, scattered", make)


def workloads(work: Path, ops: int) -> list[Workload]:
    @cache
    def sqlite() -> Relations:
        from benchmarks.c_programs import sqlite_ir

        return _of_graph(irlog.load(sqlite_ir(work)))

    dag = cache(lambda: _of_graph(graphs.random_dag(ops)))
    return [
        Workload("liveness", f"{ops:,} ops", dag),
        Workload("numbering", f"{ops:,} ops", dag),
        Workload("loops", f"{ops:,} blocks", lambda: _of_graph(graphs.control_flow(ops))),
        *(Workload(program, "SQLite", sqlite) for program in ("liveness", "numbering", "loops")),
        Workload("points_to", f"{ops // 10:,} variables", lambda: _pointers(ops // 10)),
        Workload("closure", f"{int(ops**0.5) * 2:,} nodes", lambda: _digraph(int(ops**0.5) * 2)),
        Workload("same_generation", f"{int(ops**0.5) * 6:,} nodes", lambda: _tree(int(ops**0.5) * 6)),
    ]


def _of_graph(graph: irlog.Graph) -> Relations:
    names = (
        "op_signature op_input result terminator_op essential_op comparable_op incast outcast edge dominator_interval"
    )
    program = link(library.find_pass("cse"), graph.outline.dialect, Options())
    program = program.showing([each for each in program.known if each.name in names.split()])
    answer = next(Pass(program, Subject.of(graph), "native").rounds(Clock())).answer
    rows = {predicate.name: table for predicate, table in answer.items()}
    results, ops = answer[Predicate("result", 3)][:, [0, 2]], rows["op_signature"]
    opaque = ops[~np.isin(ops[:, 0], rows["comparable_op"]), :1]
    return {
        "op": ops,
        "operand": rows["op_input"],
        "result": results,
        "root": np.concatenate(
            [rows["essential_op"], rows["terminator_op"], results[np.isin(results[:, 1], rows["outcast"]), :1]]
        ),
        "opaque": opaque,
        "leaf": np.concatenate([rows["incast"], results[np.isin(results[:, 0], opaque), 1:]]),
        "edge": rows["edge"],
        "span": rows["dominator_interval"],
    }


def _pointers(variables: int) -> Relations:
    """Procedures of 100 variables, with a few moves between neighbouring ones."""
    rng = random.Random(variables)

    def near(variable: int) -> int:
        return (variable - variable % 100 + rng.randrange(100 if rng.random() < 0.995 else 300)) % variables

    def some(share: float) -> list[int]:
        return [rng.randrange(variables) for _ in range(int(variables * share))]

    return {
        "alloc": np.array([(variable, site) for site, variable in enumerate(some(0.25))]),
        "move": np.array([(variable, near(variable)) for variable in some(0.9)]),
        "store": np.array([(variable, rng.randrange(3), near(variable)) for variable in some(0.15)]),
        "load": np.array([(variable, near(variable), rng.randrange(3)) for variable in some(0.15)]),
    }


def _digraph(nodes: int) -> Relations:
    return {"edge": np.random.default_rng(nodes).integers(nodes, size=(3 * nodes, 2))}


def _tree(nodes: int) -> Relations:
    rng = random.Random(nodes)
    return {"edge": np.array([(rng.randrange(node), node) for node in range(1, nodes)])}
