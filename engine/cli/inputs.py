"""Which inputs the arguments name, and where each one's graph goes."""

import os
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from irlog import formats
from irlog.cli.job import Job
from irlog.errors import UsageError


def find_jobs(arguments: Namespace) -> list[Job]:
    output = None if arguments.output is None else Path(arguments.output)
    found = [each for name in arguments.inputs for each in _expanded(name, output)]
    if output is None:
        return [Job(name, None, arguments) for name, _ in found]
    only = found[0][0] if [name for name, _ in found] == arguments.inputs[:1] else None
    if only and (Path(only).is_dir() or not (output.is_dir() or arguments.output.endswith(("/", os.sep)))):
        folder, targets = output.parent, [output]
    else:
        folder, targets = output, [output / relative for _, relative in found]
    for name, times in Counter(str(target).casefold() for target in targets).items():
        if times > 1:
            raise UsageError(f"several inputs would overwrite each other as {name}")
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"cannot write into {folder}: it is not a folder")
    return [Job(name, target, arguments) for (name, _), target in zip(found, targets)]


def _expanded(name: str, output: Path | None) -> list[tuple[str, Path]]:
    """Each input, and its place in an output folder. A folder that no frontend reads stands for all inside it."""
    path = Path(name)
    if not path.is_dir() or formats.reads(path):
        return [(name, Path(path.resolve().name if path.is_dir() else path.name))]
    found = [(str(inner), inner.relative_to(path)) for inner in _inside(path, output and output.resolve())]
    if not found:
        raise UsageError(f"there is nothing to read in {name}: {formats.readable()}")
    return found


def _inside(folder: Path, output: Path | None) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.resolve() == output:
            continue
        if formats.reads(path):
            yield path
        elif path.is_dir() and not path.is_symlink():
            yield from _inside(path, output)
