"""Running passes on MLIR text, and plain xDSL as a second opinion."""

from xdsl.context import Context
from xdsl.dialects import get_all_dialects
from xdsl.parser import Parser

import irlog


def parsed(text):
    context = Context(allow_unregistered=True)
    for name, dialect in get_all_dialects().items():
        context.register_dialect(name, dialect)
    return Parser(context, text).parse_module()


def rewritten(write, text, rules="simplify", solver="auto", **options):
    source = write("in.mlir", text)
    irlog.analyze(source, rules, solver, **options).save(source.with_name("out.mlir"))
    return source.with_name("out.mlir").read_text(encoding="utf-8")


def without_marked_lines(text):
    """A case marks the lines that must go with `// gone`, and a line that must change with `// now: TEXT`."""
    lines = []
    for line in text.splitlines(keepends=True):
        code, mark, new = line.partition(" // now: ")
        if mark:
            line = code[: len(code) - len(code.lstrip())] + new.rstrip("\n") + mark + new
        lines += [] if line.rstrip().endswith("// gone") else [line]
    return "".join(lines)
