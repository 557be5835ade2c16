"""A frontend for files with one statement on each line, such as `y = add x x`, `k = const 2` or `print y`."""

import re
from dataclasses import dataclass
from pathlib import Path

from irlog import Builder, Graph, InputError, UsageError, replacing

STATEMENT = re.compile(r"(?:([a-z]\w*) *= *)?([a-z]\w*)((?: +[a-z]\w*)*)(?: +(-?[0-9]{1,18}))?")


@dataclass
class TinyOrigin:
    lines: dict[str, str]
    """Each op's line, by the op's name."""
    suffixes = (".tiny",)
    records = ()

    def rewrite(self, graph: Graph) -> str:
        if graph.functions[0].outcasts:
            raise UsageError("a .tiny file has no outputs to choose")
        text = ""
        for name, op in graph.ops.items():  # Just those that are left, with the operands that they have now.
            start, end = STATEMENT.fullmatch(line := self.lines[name]).span(3)
            text += line[:start] + "".join(f" {operand}" for operand in op.operands) + line[end:] + "\n"
        return text

    def save(self, graph: Graph, path: Path) -> None:
        with replacing(path) as stream:
            stream.write(self.rewrite(graph).encode())


def read(path: Path) -> Graph:
    builder, lines = Builder(Path(__file__).with_name("tiny.lp")), {}
    with builder.function("main"):
        for number, line in enumerate(path.read_text("utf-8-sig", "replace").splitlines(), 1):
            if found := STATEMENT.fullmatch(line.strip()):
                result, kind, operands, value = found.groups()
                name = result or f"line {number}"
                attrs = {"value": int(value)} if value else {}
                builder.op(name, kind, operands.split(), [result] if result else [], attrs)
                lines[name] = found[0]
            elif line.strip():
                raise InputError(f"line {number} is not a statement")
    return builder.build(origin=TinyOrigin(lines))
