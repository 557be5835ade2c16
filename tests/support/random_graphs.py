"""Seeded random graphs, rich in duplicates, identities, effects, regions and branches."""

import itertools
import random

from support.graphs import block, graph, op

_KINDS = [("const", 0), ("const", 0), ("identity", 1), ("neg", 1), ("neg", 1), ("add", 2), ("split", 1), ("if", 1)]


def random_graph(seed, size=30):
    return _Generator(seed).graph(size)


def random_cfg(rng, blocks):
    """Each block's successors. Some blocks may be unreachable, and some loops irreducible."""
    return [rng.sample(range(blocks), min(blocks, rng.choice([0, 1, 1, 2, 2, 2, 3]))) for _ in range(blocks)]


def dominators(successors):
    """For each reachable block, the blocks without which it cannot be reached."""

    def reached(without):
        seen, pending = set(), [0]
        while pending:
            if (current := pending.pop()) not in seen and current != without:
                seen.add(current)
                pending += successors[current]
        return seen

    return {each: {other for other in reached(None) if each not in reached(other)} for each in reached(None)}


class _Generator:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.numbers = itertools.count()

    def graph(self, size):
        successors = random_cfg(self.rng, self.rng.choice([1, 1, 3, 6]))
        above = dominators(successors)
        ops, defined = {}, {}
        for each in sorted(range(len(successors)), key=lambda each: len(above.get(each, ()))):
            visible = ["x", "y", *(value for other in sorted(above.get(each, ())) for value in defined.get(other, ()))]
            ops[each], defined[each] = self.ops(visible, size // len(successors), 0)
        blocks = [
            block(f"b{each}", *ops[each], successors=" ".join(f"b{s}" for s in successors[each]))
            for each in sorted(ops)
        ]
        outcasts = self.rng.sample(defined[0], min(len(defined[0]), self.rng.randrange(5)))
        return graph(*blocks, incasts="x y", outcasts=" ".join(outcasts))

    def ops(self, outer, size, depth):
        rng, made, defined = self.rng, [], []
        for _ in range(size):
            name = f"n{next(self.numbers)}"
            kind, arity = rng.choice(_KINDS)
            visible = outer + defined
            operands = " ".join(rng.choice(rng.choice([visible, visible[:3], visible[-3:]])) for _ in range(arity))
            attrs = {"value": rng.choice([0, 1, 1.0, True])} if kind == "const" else {}
            if rng.random() < 0.04:
                attrs["dont_touch"] = True
            results = f"{name}a {name}b" if kind == "split" else name
            regions = [self.region(name, visible, depth)] if kind == "if" and depth < 2 else []
            effect = rng.choices(["none", "read", "write"], [16, 1, 2])[0]
            made.append(op(name, kind, operands, results, *regions, effect=effect, **attrs))
            defined += results.split()
        return made, defined

    def region(self, owner, visible, depth):
        arguments = [f"{owner}i"] * self.rng.randrange(2)
        ops, defined = self.ops(arguments + visible, self.rng.choice([0, 1, 1, 4]), depth + 1)
        yields = self.rng.choice(defined or arguments or visible[:2])
        return block(f"{owner}.body", *ops, arguments=" ".join(arguments), yields=yields)
