"""Plain Python versions of the passes, and an interpreter, for graphs of one function in SSA form."""

import hashlib
import json

from support.graphs import ops_in, ops_of
from support.random_graphs import dominators


def inner_blocks(op):
    return [block for region in op.get("regions", []) for block in region]


def contents(op):
    return [op, *ops_in(inner_blocks(op))]


def pinned(op):
    return op["effect"] == "write" or op["attrs"].get("dont_touch", False)


def dead(graph):
    ops = ops_of(graph)
    live, needed = set(), set(graph["functions"][0]["outcasts"])
    while True:
        found = {name for name, op in ops.items() if any(pinned(e) or needed & {*e["results"]} for e in contents(op))}
        if found == live:
            return [name for name in ops if name not in live]
        live = found
        for op in map(ops.get, live):
            needed.update(op["operands"], *(block["yields"] for block in inner_blocks(op)))


def forwards(graph):
    sources = {
        op["results"][0]: op["operands"][0]
        for op in ops_of(graph).values()
        if op["kind"] == "identity" and op["effect"] == "none" and not pinned(op)
    }

    def root(value):
        return root(sources[value]) if value in sources else value

    return {(value, root(value)) for value in sources}


def duplicates(graph):
    """Compares every op with every op that dominates it."""
    ops = ops_of(graph)
    producers = {value: (op, index) for op in ops.values() for index, value in enumerate(op["results"])}

    def same_value(left, right, paired):
        if paired.get(left, left) == right:
            return True
        if left not in producers or right not in producers:
            return False
        return producers[left][1] == producers[right][1] and same_op(producers[left][0], producers[right][0], paired)

    def shape(op):
        blocks = [(len(block["ops"]), len(block["arguments"]), len(block["yields"])) for block in inner_blocks(op)]
        return op["kind"], json.dumps(op["attrs"]), len(op["operands"]), len(op["results"]), blocks

    def same_op(left, right, paired):
        if shape(left) != shape(right) or any(
            e["effect"] != "none" or pinned(e) for e in contents(left) + contents(right)
        ):
            return False
        values, inner = list(zip(left["operands"], right["operands"])), []
        for one, other in zip(inner_blocks(left), inner_blocks(right)):
            paired = paired | dict(zip(one["arguments"], other["arguments"]))
            values += zip(one["yields"], other["yields"])
            inner += zip(one["ops"], other["ops"])
        return all(same_value(*pair, paired) for pair in values) and all(same_op(*pair, paired) for pair in inner)

    def visit(block, above):
        above = list(above)
        for op in block["ops"]:
            if kept := next((earlier for earlier in above if same_op(op, earlier, {})), None):
                yield op["name"], kept["name"]
            for inner in inner_blocks(op):
                yield from visit(inner, above if reachable else [])
            above.append(op)

    blocks, found = graph["functions"][0]["blocks"], set()
    above = _dominating_blocks(blocks)
    for index, block in enumerate(blocks):
        reachable = index in above
        found.update(visit(block, [op for other in above.get(index, ()) for op in blocks[other]["ops"]]))
    return found


def _dominating_blocks(blocks):
    """For each reachable block, those that strictly dominate it, from the top."""
    index = {block["name"]: position for position, block in enumerate(blocks)}
    above = dominators([[index[name] for name in block["successors"]] for block in blocks])
    return {each: sorted(above[each] - {each}, key=lambda other: len(above[other])) for each in above}


def behaviour(graph):
    """What the outcasts are, and what each op with an effect is given, with every op an unknown function."""
    main, trace = graph["functions"][0], {}

    def run(block, values, argument):
        values |= dict.fromkeys(block["arguments"], argument)
        for op in block["ops"]:
            inputs = [values[name] for name in op["operands"]]
            for inner in inner_blocks(op):  # The op computes its region's argument from its operands.
                inputs += run(inner, dict(values), f"argument of {inputs}")
            if pinned(op):
                trace.setdefault(op["name"], inputs)
            unique = op["name"] if op["effect"] != "none" else ""
            for index, name in enumerate(op["results"]):
                text = json.dumps([op["kind"], op["attrs"], inputs, index, unique])
                forwarded = op["kind"] == "identity" and not unique
                values[name] = inputs[0] if forwarded else hashlib.sha256(text.encode()).hexdigest()
        return [values[name] for name in block["yields"]]

    above = _dominating_blocks(main["blocks"])
    values = {name: name for name in main["incasts"]}
    for index in sorted(range(len(main["blocks"])), key=lambda each: len(above.get(each, ()))):
        run(main["blocks"][index], values, None)
    return [(name, values[name]) for name in main["outcasts"]], trace
