"""Rule tests. A `.lptest` file has the arguments of a run, then the files that it needs, then what to expect:

# A comment.
graph.json --rules mine.lp
-- graph.json --
...
-- expected --
dead("a")
"""

import re
import shlex
from argparse import Namespace
from dataclasses import dataclass
from difflib import unified_diff
from pathlib import Path
from tempfile import TemporaryDirectory

from irlog.cli.job import Console, Job, complain
from irlog.cli.options import parser
from irlog.clock import Clock
from irlog.errors import IrlogError, StoppedError, UsageError
from irlog.files import replacing
from irlog.program import library
from irlog.program.source import read_text
from irlog.report.printable import printable_lines
from irlog.report.printers import atom_lines

_SECTION = re.compile(r"^-- +(\S.*?) +-- *$\n?", re.MULTILINE)


def run_tests(arguments: Namespace, console: Console) -> int:
    paths = [
        path
        for given in map(Path, arguments.inputs)
        for path in (
            sorted(each for each in given.rglob("*") if each.suffix.lower() == ".lptest") if given.is_dir() else [given]
        )
    ]
    if not paths:
        raise UsageError("there are no .lptest files there")
    statuses = []
    for path in paths:
        try:
            statuses.append(_run(path, arguments, console))
        except IrlogError as error:
            statuses.append(complain(error, console, str(path)))
    print(f"{statuses.count(0)} passed, {len(statuses) - statuses.count(0)} failed", file=console.out)
    return max(statuses)


def _run(path: Path, arguments: Namespace, console: Console) -> int:
    test = _Test.read(path)
    found = test.outcome(arguments.solver, console)
    if found != test.expected and arguments.update:
        with replacing(path) as stream:
            stream.write(
                "\n".join([test.opening.rstrip("\n"), "-- expected --", *found, ""]).encode(errors="backslashreplace")
            )
        print(f"updated {path}", file=console.out)
    elif found != test.expected:
        difference = unified_diff(test.expected or [], found, f"{path}: expected", "found", n=1, lineterm="")
        print(printable_lines("\n".join(difference)), file=console.out)
        return 1
    return 0


@dataclass
class _Test:
    folder: Path
    opening: str
    """All before what is expected."""
    expected: list[str] | None

    @staticmethod
    def read(path: Path) -> "_Test":
        text = read_text(path)
        marker = next((each for each in _SECTION.finditer(text) if each[1].lower() == "expected"), None)
        if marker is None:
            return _Test(path.parent, text, None)
        if _SECTION.search(text, marker.end()):
            raise UsageError("`-- expected --` must be the last section")
        lines = [line.strip() for line in text[marker.end() :].split("\n")]
        return _Test(path.parent, text[: marker.start()], list(filter(None, lines)))

    def outcome(self, solver: str, console: Console) -> list[str]:
        command, *sections = _SECTION.split(self.opening)
        try:
            arguments = parser().parse_intermixed_args(["--solver", solver, *shlex.split(command, comments=True)])
        except (ValueError, SystemExit):
            raise UsageError("the first lines must be the arguments of `analyze`") from None
        if len(arguments.inputs) != 1:
            raise UsageError("the first lines must name one input, and --rules")
        with TemporaryDirectory() as scratch:
            for name, content in zip(sections[::2], sections[1::2]):
                if not (file := Path(scratch, name).resolve()).is_relative_to(Path(scratch).resolve()):
                    raise UsageError(f"the section {name!r} must be named by a plain relative path")
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(content, encoding="utf-8")

            def located(name: str) -> str:
                """A section of the test, or else a file beside it."""
                return str(Path(scratch if Path(scratch, name).exists() else self.folder, name))

            arguments.rules = [each if each in library.passes() else located(each) for each in arguments.rules]
            arguments.extras = list(map(located, arguments.extras))
            try:
                return atom_lines(Job("", None, arguments).analyze(located(arguments.inputs[0]), console, Clock()))
            except StoppedError as error:
                rules = error.stopped.program.name if error.stopped else ""  # A path, which may be a scratch one.
                return [f"stops: {str(error).removeprefix(rules).lstrip(': ')}"]
