"""The native solver against clingo, from fact tables in to rows out."""

from functools import partial
from pathlib import Path

import irlog
from benchmarks.graphs import SHAPES
from benchmarks.measure import agree, best, table
from irlog.clock import Clock
from irlog.facts.tables import Facts
from irlog.graph.columns import distinct_rows
from irlog.lowering import Lowering
from irlog.program.link import Options, Program, link
from irlog.solvers import Limits, choose


def run(work: Path, ops: int) -> None:
    rows = []
    for shape, make in SHAPES.items():
        graph = make(ops)
        rows += [(rules, shape, *compare(graph, rules)) for rules in ("liveness", "cse")]
    table(f"Solvers, on {ops:,} ops", ["Rules", "Graph", "clingo (s)", "Native (s)", "Times faster"], sorted(rows))


def lowered(graph: irlog.Graph, rules: str | Path) -> tuple[Program, Facts]:
    program = link(rules, graph.outline.dialect, Options())
    return program, Lowering(graph).facts(graph, program)


def compare(graph: irlog.Graph, rules: str) -> tuple[float, float, float]:
    program, facts = lowered(graph, rules)
    seconds, answers = [], []
    for solver, times in ("clingo", 1), ("native", 4):
        time, answer = best(
            partial(choose(solver, program, facts).solve, facts, Limits.for_input(facts.size, 0), Clock()), times
        )
        seconds.append(time)
        answers.append({predicate: distinct_rows(rows).tobytes() for predicate, rows in (answer or {}).items()})
    agree(rules, *answers)
    return seconds[0], seconds[1], seconds[0] / seconds[1]
