"""The native solver against clingo, from fact tables in to rows out, for one round of each shipped pass."""

from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from time import process_time

import irlog
from benchmarks import graphs
from benchmarks.measure import agree, best, table
from irlog.clock import Clock
from irlog.graph.columns import distinct_rows
from irlog.program.link import Options, link
from irlog.solvers import Limits, choose
from irlog.subject import Subject

CASES: list[tuple[str, Callable[[int], irlog.Graph]]] = [
    *((rules, graphs.random_dag) for rules in ("liveness", "cse", "identity", "simplify")),
    *((rules, make) for make in (graphs.chain, graphs.equal_constants) for rules in ("liveness", "cse")),
    ("markers", graphs.marked_chains),
    ("equivalence", graphs.twin_blocks),
    *((rules, graphs.conditionals) for rules in ("deadness", "clusters")),
    ("loops", graphs.control_flow),
]
_QUERY = 'query(1, same_value, "left", "right").'


def run(work: Path, ops: int) -> None:
    ops //= 10  # with clingo, a million ops need more than 24 GB
    made = lru_cache(maxsize=1)(lambda make: make(ops))
    rows = [(rules, make.__name__.replace("_", " "), *compare(made(make), rules)) for rules, make in CASES]
    table(f"Solvers, on {ops:,} ops, in CPU seconds", ["Rules", "Graph", "clingo", "Native", "Times faster"], rows)


def compare(graph: irlog.Graph, rules: str) -> tuple[float, float, float]:
    program = link(rules, graph.outline.dialect, Options(given=_QUERY * (rules == "equivalence")))
    facts = Subject.of(graph).facts(program, Clock())
    seconds, answers = [], []
    for solver, times in ("clingo", 1), ("native", 3):
        solve = partial(choose(solver, program, facts).solve, facts, Limits.for_input(0, 0), Clock())
        time, answer = best(solve, times, process_time)
        seconds.append(time)
        answers.append({predicate: distinct_rows(rows).tobytes() for predicate, rows in (answer or {}).items()})
    agree(rules, *answers)
    return seconds[0], seconds[1], seconds[0] / seconds[1]
