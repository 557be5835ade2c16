"""Writing a SavedModel's folder so that readers see the old one or the new, never a mix."""

import ctypes
import os
import shutil
import sys
from pathlib import Path

from irlog.errors import OutputError
from irlog.files import replacing

GRAPH_FILES = ("saved_model.pb", "saved_model.pbtxt")
_PARTS = {*GRAPH_FILES, "variables", "assets", "assets.extra", "debug", "fingerprint.pb", "keras_metadata.pb"}
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


def write_folder(graph_file: Path, content: bytes, target: Path) -> None:
    """Make `target` a copy of the folder that holds the graph file, with new content in that file."""
    source, target = graph_file.parent, target.resolve()
    if target == source:
        if graph_file.is_symlink():
            raise OutputError(f"cannot write {graph_file} in place: it is a link, and others may share its file")
        with replacing(graph_file) as stream:
            stream.write(content)
        return
    _check_target(source, target)
    scratch = target.with_name(f".irlog-{os.urandom(6).hex()}.tmp")
    try:
        _copy(source, scratch, graph_file, target)
        with replacing(scratch / graph_file.name) as stream:
            stream.write(content)
        if target.exists():
            shutil.copymode(target, scratch)
            _exchange(scratch, target)
        else:
            scratch.rename(target)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _check_target(source: Path, target: Path) -> None:
    """Only an earlier SavedModel is ever replaced."""
    if target.is_relative_to(source) or source.is_relative_to(target):
        raise OutputError(f"cannot write {target}: one of the input and the output would lie inside the other")
    if target.exists() and not target.is_dir():
        raise OutputError(f"cannot write {target}: a SavedModel is a folder, and this is a file")
    held = {each.name for each in target.iterdir()} if target.exists() else set()
    if held and held.isdisjoint(GRAPH_FILES):
        raise OutputError(f"cannot replace {target}: it is not empty, and not a SavedModel")
    for name in sorted(held - _PARTS - {each.name for each in source.iterdir()}):
        raise OutputError(f"cannot replace {target}: {name!r} in it would be lost")


def _copy(source: Path, scratch: Path, skipped: Path, target: Path) -> None:
    """A link stays a link to the same thing, so nothing outside the folder is read."""
    pending = [source]
    while pending:
        path = pending.pop()
        copy = scratch / path.relative_to(source)
        if path == skipped:
            continue
        if path.is_symlink():
            end = Path(os.path.realpath(path))
            if end.is_relative_to(target):
                raise OutputError(f"cannot replace {target}: the input's {path.name!r} is a link into it")
            copy.symlink_to(os.path.relpath(end, path.parent) if end.is_relative_to(source) else end)
        elif path.is_dir():
            copy.mkdir(mode=path.stat().st_mode | 0o700)
            pending += path.iterdir()
        elif path.is_file():
            shutil.copy2(path, copy)
            with copy.open("rb") as stream:
                os.fsync(stream.fileno())
        else:
            raise OutputError(f"cannot copy {path}: it is not a file, a folder or a link")


def _exchange(new: Path, old: Path) -> None:
    """Where names cannot be swapped in one step, the old folder steps aside first, and returns on a failure."""
    if _swapped(new, old):
        return
    aside = old.rename(new.with_suffix(".old"))
    try:
        new.rename(old)
    except BaseException:
        aside.rename(old)
        raise
    aside.rename(new)


def _swapped(new: Path, old: Path) -> bool:
    swap = sys.platform == "linux" and getattr(ctypes.CDLL(None), "renameat2", None)
    return bool(swap and swap(_AT_FDCWD, bytes(new), _AT_FDCWD, bytes(old), _RENAME_EXCHANGE) == 0)
