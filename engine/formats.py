"""Finding the frontend for a file, a folder or an object. Only the one that is needed gets imported.

Each entry point of the group `irlog.frontends` is a function from an input to a graph. Its name says what it
reads: `file.SUFFIX`, `folder.SUFFIX` or `folder.NAME` for a folder that holds such a file, or `object.CLASS`.
"""

import stat
from collections.abc import Iterable
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from irlog.errors import InputError, UsageError
from irlog.facts.tables import FactSource
from irlog.graph.model import Graph, Origin


def reads(path: Path) -> bool:
    return _reader(path) is not None


def readable() -> str:
    return f"irlog reads {_suffixes('file')} files, SavedModels, and folders of .facts files"


def read(path: Path) -> Graph | FactSource:
    try:
        if not stat.S_ISREG(mode := path.stat().st_mode) and not stat.S_ISDIR(mode):
            raise InputError("it is neither a file nor a folder")
        if frontend := _reader(path):
            source: Graph | FactSource = frontend.load()(path)
            return source
    except OSError as error:
        raise InputError(f"cannot read {error.filename or path}: {error.strerror or error}") from None
    except RecursionError:
        raise InputError("it is nested too deeply") from None
    raise InputError(readable())


def adopt(source: object) -> Graph:
    frontend = _find(f"object.{parent.__name__}" for parent in type(source).__mro__)
    if frontend is None:
        raise UsageError(f"no frontend reads an object of type {type(source).__name__}")
    graph: Graph = frontend.load()(source)
    return graph


def origin(graph: Graph) -> Origin:
    """What writes the graph. One that came from a `Builder` alone is written as graph JSON."""
    found: Origin = graph.origin or _frontends()["origin"].load()(graph)
    for what, present in {"annotations": graph.annotations, "clusters": graph.clusters}.items():
        if present and what not in found.records:
            raise UsageError(f"the rules made {what}, which a {graph.outline.dialect} graph cannot hold")
    return found


def check_output(graph: Graph, path: Path) -> None:
    """Refuse a name that promises another format, since the file could not be read back."""
    suffixes = origin(graph).suffixes
    if _find(["file" + path.suffix.lower()]) and path.suffix.lower() not in suffixes:
        raise UsageError(f"cannot write {path}: the output has the input's format, so end its name in {suffixes[0]}")


@cache
def _frontends() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="irlog.frontends")}


def _reader(path: Path) -> EntryPoint | None:
    if not path.is_dir():
        return _find([f"file{path.suffix.lower()}"])
    return _find(f"folder{end.lower()}" for file in sorted(path.iterdir()) for end in (file.suffix, f".{file.name}"))


def _find(names: Iterable[str]) -> EntryPoint | None:
    return next(filter(None, map(_frontends().get, names)), None)


def _suffixes(shape: str) -> str:
    return ", ".join(sorted(name.removeprefix(shape) for name in _frontends() if name.startswith(f"{shape}.")))
