"""Whether the planner makes the order of a rule's body irrelevant, and keeps clear of hubs."""

import random
import re
from pathlib import Path

import numpy as np

from benchmarks.measure import agree, best, in_turns, table
from benchmarks.souffle import solver_for
from benchmarks.workloads import PROGRAMS, Workload, workloads
from irlog.graph.columns import distinct_rows

_HUBS = """
answer(A, B) :- in_block(A, Block), in_block(B, Block), uses(A, Hub), uses(B, Hub), result(A, V), operand(B, V).
"""


def run(work: Path, ops: int) -> None:
    rng, rows = random.Random(0), []
    cases = [
        (each, (PROGRAMS / f"{each.program}.lp").read_text()) for each in workloads(work, ops) if each.input != "SQLite"
    ]
    for workload, text in [*cases, *((_hubs(size), _HUBS) for size in (ops // 10, ops))]:
        solvers = []
        for _ in range(4):
            (work / "shuffled.lp").write_text(re.sub(r":- (.*)\.", lambda rule: _shuffled(rule[1], rng), text))
            solvers.append(solver_for(work / "shuffled.lp", workload.folder(work, text)))
        agree(workload.program, len({distinct_rows(solve()).tobytes() for solve in solvers}), 1)
        timings = in_turns([lambda solve=solve: best(solve, 1)[0] for solve in solvers], 9)
        rows.append((workload.program, workload.input, min(timings), max(timings), max(timings) / min(timings)))
    table("Four shuffles of every body", ["Rules", "Input", "Fastest (s)", "Slowest (s)", "Ratio"], rows)


def _shuffled(body: str, rng: random.Random) -> str:
    literals = re.findall(r"(?:[^,({]|\([^()]*\)|\{[^}]*\})+", body)
    return f":- {', '.join(rng.sample(literals, len(literals)))}."


def _hubs(size: int) -> Workload:
    """A chain of ops in one block, all of which use one value."""
    ops = np.arange(size)
    hub, own = np.stack([ops, ops * 0], axis=1), np.stack([ops, ops], axis=1)
    return Workload(
        "hubs", f"{size:,} ops", lambda: {"in_block": hub, "uses": hub, "result": own, "operand": own - [0, 1]}
    )
