"""Generated graphs of any size."""

import random
from collections.abc import Callable
from pathlib import Path

import irlog


def random_dag(size: int) -> irlog.Graph:
    """Most operands are recent values, and some are far away. A tenth of the ops repeat an earlier one."""
    rng, builder = random.Random(size), irlog.Builder()
    statements: list[tuple[str, list[str]]] = []
    with builder.function("main", ["x"], [f"v{size - 1}"]):
        for op in range(size):
            if op > 10 and rng.random() < 0.1:
                kind, operands = statements[-rng.randint(1, 10)]
            else:
                kind, arity = rng.choice([("add", 2), ("mul", 2), ("sub", 2), ("neg", 1), ("identity", 1)])
                distances = [rng.randint(1, 20 if rng.random() < 0.8 else op + 1) for _ in range(arity)]
                operands = [f"v{op - distance}" if distance <= op else "x" for distance in distances]
            statements.append((kind, operands))
            builder.op(f"n{op}", kind, operands, [f"v{op}"], effect="write" if rng.random() < 0.02 else "none")
    return builder.build()


def chain(size: int) -> irlog.Graph:
    builder = irlog.Builder()
    with builder.function("main", ["v0"], [f"v{size}"]):
        for op in range(size):
            builder.op(f"n{op}", "neg", [f"v{op}"], [f"v{op + 1}"])
    return builder.build()


def equal_constants(size: int) -> irlog.Graph:
    builder = irlog.Builder()
    with builder.function("main", [], [f"v{size - 1}"]):
        for op in range(size):
            builder.op(f"n{op}", "const", [], [f"v{op}"], {"value": 1})
    return builder.build()


SHAPES: dict[str, Callable[[int], irlog.Graph]] = {
    "random DAG": random_dag,
    "one chain": chain,
    "equal constants": equal_constants,
}


def saved(make: Callable[[int], irlog.Graph], size: int, work: Path) -> Path:
    path = work / f"{make.__name__}_{size}.json"
    if not path.exists():
        irlog.analyze(make(size), []).save(path)
    return path
