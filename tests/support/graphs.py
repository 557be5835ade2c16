"""Short ways to write graph JSON, and to read it back."""


def op(name, kind, operands="", results=None, *regions, effect="none", after="", **attrs):
    """An op's one result is named like the op, unless given. `-` is an absent operand."""
    made = {
        "name": name,
        "kind": kind,
        "operands": [None if each == "-" else each for each in operands.split()],
        "results": [name] if results is None else results.split(),
        "attrs": attrs,
        "effect": effect,
        "after": after.split(),
    }
    blocks = [each if isinstance(each, dict) else block(f"{name}.{index}", *each) for index, each in enumerate(regions)]
    return made | ({"regions": [[each] for each in blocks]} if blocks else {})


def const(name, value):
    return op(name, "const", value=value)


def sink(name, operands):
    return op(name, "print", operands, "", effect="write")


def block(name, *ops, successors="", arguments="", yields="", **attrs):
    lists = {"successors": successors, "arguments": arguments, "yields": yields}
    return {"name": name, "ops": list(ops), "attrs": attrs} | {key: names.split() for key, names in lists.items()}


def function(name, *contents, incasts="", outcasts=""):
    """The contents are blocks, or the ops of one block."""
    blocks = list(contents) if contents and "ops" in contents[0] else [block(f"{name}.entry", *contents)]
    return {"name": name, "incasts": incasts.split(), "outcasts": outcasts.split(), "blocks": blocks}


def document(*functions, dialect="generic"):
    return {"version": 1, "dialect": dialect, "functions": list(functions)}


def graph(*contents, incasts="x y c p", outcasts="", dialect="generic"):
    return document(function("main", *contents, incasts=incasts, outcasts=outcasts), dialect=dialect)


def ops_in(blocks):
    for each in blocks:
        for inner in each.get("ops", []):
            yield inner
            for region in inner.get("regions", []):
                yield from ops_in(region)


def ops_of(graph):
    return {each["name"]: each for function in graph["functions"] for each in ops_in(function["blocks"])}


def operands_of(graph):
    """Each op's operands, as one string."""
    return {name: " ".join(value or "-" for value in each["operands"]) for name, each in ops_of(graph).items()}


def names(rows):
    return [name for (name,) in rows]
