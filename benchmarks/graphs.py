"""Generated graphs of any size."""

import random
from collections.abc import Callable
from itertools import count, product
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


def conditionals(size: int) -> irlog.Graph:
    """One condition for each 100 ops, in Switch/Merge branches nested up to four deep. One op in 20 is unsupported."""
    rng, builder, numbers = random.Random(size), irlog.Builder(), count()
    conditions = [f"c{number}" for number in range(size // 100)]
    unused = list(conditions)

    def add(kind: str, operands: list[str], results: int = 1, **attrs: object) -> list[str]:
        number = next(numbers)
        builder.op(f"n{number}", kind, operands, made := [f"v{number}.{index}" for index in range(results)], attrs)
        return made

    def branch(values: list[str], depth: int) -> str:
        for _ in range(36):
            far = add("const", [])[0] if rng.random() < 0.1 else rng.choice(rng.choice([values[-9:], values]))
            flags = {"unsupported": True} if rng.random() < 0.05 else {}
            values += add("f", [rng.choice(values[-4:]), far], **flags)  # type: ignore[arg-type]
        if unused and (not depth or (depth < 4 and rng.random() < 0.5)):
            sides = add("switch", [values[-1], unused.pop()], 2)
            values += add("merge", [branch([side], depth + 1) for side in sides])
        return values[-1]

    with builder.function("main", ["x", *conditions], ["y"]):
        values = ["x"]
        while unused:
            branch(values, 0)
        builder.op("last", "f", values[-1:], ["y"])
    return builder.build()


def control_flow(size: int) -> irlog.Graph:
    """Blocks with no ops: loops nested up to four deep, with branches and early exits."""
    rng, builder, loops = random.Random(size), irlog.Builder(), list[int]()
    with builder.function("main"):
        for block in range(size):
            successors, roll = [block + 1], rng.random()
            if roll < 0.1 and len(loops) < 4:
                loops.append(block)
            elif roll < 0.22 and loops:
                successors.append(loops.pop())
            elif roll < 0.25 and loops:
                successors.append(size)
            builder.block(f"b{block}", [f"b{successor}" for successor in successors])
        builder.block(f"b{size}")
    return builder.build()


def marked_chains(size: int) -> irlog.Graph:
    """Chains of 100 identities, each with a mark at either end."""
    builder, chains = irlog.Builder(), range(size // 100)
    with builder.function("main", [f"v{each}.0" for each in chains], [f"v{each}.100" for each in chains]):
        for each, step in product(chains, range(100)):
            kind = {1: "mark_output", 98: "mark_input"}.get(step, "identity")
            attrs = {"mark": each} if kind != "identity" else None
            builder.op(f"n{each}.{step}", kind, [f"v{each}.{step}"], [f"v{each}.{step + 1}"], attrs)
    return builder.build()


def twin_blocks(size: int) -> irlog.Graph:
    """Two equal blocks, named `left` and `right`."""
    builder = irlog.Builder()
    with builder.function("main", ["x"]):
        for side in "left", "right":
            builder.block(side)
            for op in range(size // 2):
                operands = [f"{side}{op - back}" if back <= op else "x" for back in (1, 7)]
                builder.op(f"{side}{op}", "add", operands, [f"{side}{op}"])
    return builder.build()
