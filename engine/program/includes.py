"""Gathering the files of a program."""

import re
from collections.abc import Iterable
from pathlib import Path

from irlog.program import library
from irlog.program.source import Source, parse, read_text
from irlog.program.syntax import ERROR, USAGE_ERROR


def gather(paths: Iterable[Path]) -> dict[Path, Source]:
    """The files and all that they include, each once, with included files before those that include them."""
    paths = list(paths)
    spelling = {path.resolve(): path for path in paths}
    sources: dict[Path, Source] = {}
    seen: set[Path] = set()

    def add(path: Path) -> None:
        if (real := path.resolve()) not in seen:
            seen.add(real)
            source = parse(read_text(path), library.display(path))
            for target, location in source.includes:
                add(library.find_include(target, path, location))
            sources[spelling.get(real, path)] = source

    for path in paths:
        add(path)
    return sources | _with_private_helpers(sources)


def _with_private_helpers(sources: dict[Path, Source]) -> dict[Path, Source]:
    """Shipped files, with their undeclared predicates renamed where another file defines the same name."""
    shipped = list(filter(library.is_shipped, sources))
    public = {ERROR, USAGE_ERROR, *(name for path in shipped for name, _ in sources[path].declarations)}
    renamed = {}
    for path in shipped:
        elsewhere = set().union(*(source.defines for other, source in sources.items() if other != path))
        if clashing := sorted(each for each in sources[path].defines & elsewhere if each.name not in public):
            names = "|".join(name + (r"(?=\()" if arity else r"\b") for name, arity in clashing)
            text = re.sub(rf"\b(?:{names})", rf"_{path.stem}_\g<0>", read_text(path))
            renamed[path] = parse(text, library.display(path))
    return renamed
