"""The native solver against clingo, from fact tables in to rows out, for one round of each shipped pass."""

import os
import resource
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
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
    # A process for each case, since clingo never frees a term.
    with ProcessPoolExecutor(1, initializer=_cap_memory, max_tasks_per_child=1) as pool:
        rows = [
            (rules, make.__name__.replace("_", " "), *pool.submit(_compare, rules, make, ops).result())
            for rules, make in CASES
        ]
    table(f"Solvers, on {ops:,} ops, in CPU seconds", ["Rules", "Graph", "clingo", "Native", "Times faster"], rows)


def _cap_memory() -> None:
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    resource.setrlimit(resource.RLIMIT_DATA, (memory * 4 // 5, resource.RLIM_INFINITY))


def _compare(rules: str, make: Callable[[int], irlog.Graph], ops: int) -> tuple[float | str, float, float | str]:
    graph = make(ops)
    program = link(rules, graph.outline.dialect, Options(given=_QUERY * (rules == "equivalence")))
    facts = Subject.of(graph).facts(program, Clock())
    del graph

    def timed(solver: str, times: int) -> tuple[float, object]:
        solve = partial(choose(solver, program, facts).solve, facts, Limits.for_input(0, 0), Clock())
        seconds, answer = best(solve, times, process_time)
        return seconds, {predicate: distinct_rows(rows).tobytes() for predicate, rows in (answer or {}).items()}

    native, ours = timed("native", 3)
    start = process_time()
    try:
        clingo, theirs = timed("clingo", 1)
    except MemoryError:
        return f"out of memory after {process_time() - start:.0f}", native, ""
    agree(rules, ours, theirs)
    return clingo, native, clingo / native
