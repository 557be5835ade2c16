"""Switch/Merge graphs, and what is alive in them under every assignment of their conditions."""

import itertools
import random

from support.graphs import graph, op, ops_of

CONTROL_FLOW = {"switch", "merge"}


def switch(name, data, condition):
    return op(name, "switch", f"{data} {condition}", f"{name}.f {name}.t")


def closed(*ops, incasts="a0 b0 c0 x y z"):
    """A graph in which each value that nothing reads is an outcast."""
    read = {value for each in ops for value in each["operands"]}
    unread = [value for each in ops if each["kind"] != "switch" for value in each["results"] if value not in read]
    return graph(*ops, incasts=incasts, outcasts=" ".join(unread))


def random_switches(seed, size=24):
    rng, ops, values = random.Random(seed), [], ["a0"]
    conditions = ["x", "y", "z"]
    for number in range(size):
        name = f"n{number}"
        picks = [rng.choice(rng.choice([values, values[-3:]])) for _ in range(rng.choice([0, 1, 1, 2, 2, 3]))]
        roll = rng.random()
        if roll < 0.15:
            ops.append(switch(name, rng.choice(values), rng.choice(conditions)))
        elif roll < 0.27:
            ops.append(op(name, "merge", " ".join([*picks, rng.choice(values)])))
        elif roll < 0.3:
            ops.append(op(name, "identity", rng.choice(conditions)))
            conditions.append(name)
        elif roll < 0.4:
            ops.append(op(name, "const", value=number))
        else:
            attrs = rng.choices([{}, {"unsupported": True}, {"static_operands": [0]}], [8, 2, 1])[0]
            ops.append(op(name, "f", " ".join(picks), **attrs))
        values += ops[-1]["results"]
    return closed(*ops)


def supported(op):
    return op["kind"] not in CONTROL_FLOW and not op["attrs"].get("unsupported")


def edges(source):
    ops = ops_of(source)
    producers = {value: name for name, each in ops.items() for value in each["results"]}
    return {(producers[value], name) for name, each in ops.items() for value in each["operands"] if value in producers}


def truth_tables(source, clusters=()):
    """For each op, whether it runs under each assignment. A cluster runs only if all its inputs are alive."""
    ops, tables = ops_of(source), {}
    for assignment in itertools.product([False, True], repeat=3):
        killed = set()
        while True:
            truth, alive, runs = (
                dict(zip("xyz", assignment)),
                dict.fromkeys(source["functions"][0]["incasts"], True),
                {},
            )
            for name, each in ops.items():
                inputs = [alive[value] for value in each["operands"]]
                runs[name] = (any(inputs) if each["kind"] == "merge" else all(inputs)) and name not in killed
                alive |= dict.fromkeys(each["results"], runs[name])
                if each["kind"] == "identity":
                    truth[name] = truth.get(each["operands"][0])
                if each["kind"] == "switch":
                    alive[each["results"][not truth[each["operands"][1]]]] = False
            dying = {name for cluster in clusters if not all(map(runs.get, cluster)) for name in cluster}
            if dying <= killed:
                break
            killed |= dying
        for name in ops:
            tables[name] = (*tables.get(name, ()), runs[name])
    return tables


def partition(rows):
    clusters = {}
    for name, cluster in rows:
        clusters.setdefault(cluster, set()).add(name)
    return sorted(clusters.values(), key=sorted)


def is_acyclic(pairs, clusters):
    unit = {name: index for index, cluster in enumerate(clusters) for name in cluster}
    remaining = {(unit.get(a, a), unit.get(b, b)) for a, b in pairs if unit.get(a, a) != unit.get(b, b)}
    while remaining:
        waiting = {later for _, later in remaining}
        if all(earlier in waiting for earlier, _ in remaining):
            return False
        remaining = {edge for edge in remaining if edge[0] in waiting}
    return True
