"""Finding one's way among the shipped rule files. The reference page is made from the same text."""

import re
from collections.abc import Iterator
from pathlib import Path

from irlog.cli.job import Console
from irlog.errors import OutputError, UsageError, suggestion
from irlog.program import library
from irlog.program.source import declarations, read_text


def shipped_files() -> dict[str, Path]:
    """By name: the passes, then the schema, then what they share, then the dialects."""
    paths = [*map(library.find_pass, library.passes()), library.SCHEMA, *sorted(library.SHIPPED.glob("*/*.lp"))]
    return {path.relative_to(library.SHIPPED).as_posix().removesuffix(".lp"): path for path in paths}


def sections() -> Iterator[tuple[str, str, list[tuple[str, str]]]]:
    """Each file's name, the first sentence of its header, and its relations with their meanings."""
    for name, path in shipped_files().items():
        text = read_text(path)
        header = " ".join(line.removeprefix("% ") for line in text.split("\n\n")[0].split("\n"))
        relations = [
            (f"{predicate.name}({', '.join(map(': '.join, zip(each.columns, each.sorts)))})", each.meaning)
            for predicate, each in declarations(text, name).items()
        ]
        yield name, re.split(r"(?<=\.) ", header)[0], relations


def print_catalogue(word: str, console: Console) -> None:
    lines = []
    for name, summary, relations in sections():
        whole = word.lower() in f"{name} {summary}".lower()
        matching = [each for each in relations if whole or word.lower() in " ".join(each).lower()]
        if whole or matching:
            lines += ["", f"{'--rules ' * (name in library.passes())}{name}: {summary}"]
            lines += [f"  {relation}\n      {meaning}" for relation, meaning in matching]
    print("\n".join(lines[1:]) or f"Nothing mentions {word!r}.", file=console.out)


def reference_page() -> str:
    lines = [
        "# Relations",
        "",
        "Made from the `%!` comments of the rule files. `analyze --list [WORD]` prints the same.",
    ]
    for name, summary, relations in sections():
        if relations:
            lines += ["", f"## `{name}.lp`", "", summary, "", "| Relation | Meaning |", "|---|---|"]
            lines += [f"| `{relation}` | {meaning} |" for relation, meaning in relations]
    return "\n".join([*lines, ""])


def copy_out(name: str, output: str | None, console: Console) -> None:
    files = shipped_files()
    files |= {path.stem: path for path in files.values()}
    if not (path := files.get(name.lower().removesuffix(".lp"))):
        raise UsageError(f"no rule file {name!r} ships with irlog{suggestion(name, files)}")
    target = Path(output or ".")
    target = target / path.name if target.is_dir() else target
    try:
        with target.open("xb") as stream:
            stream.write(path.read_bytes())
    except OSError as error:
        raise OutputError(f"cannot write {target}: {error.strerror}") from None
    print(f"Wrote {target}.", file=console.out)


if __name__ == "__main__":
    print(reference_page(), end="")
