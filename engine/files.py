"""Writing a file so that readers see the old content or the new, never a part; and which files a run relied on."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO

_companions: ContextVar[list[Path]] = ContextVar("companions")


@contextmanager
def replacing(path: Path, *, durable: bool = True, mode: int | None = None) -> Iterator[BinaryIO]:
    """Yield a scratch file that takes the place of `path` once the block ends without an error."""
    if path.exists() and not path.is_file():  # A device or a pipe is written to, not replaced.
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    scratch = path.with_name(f".irlog-{os.urandom(6).hex()}.tmp")
    try:
        with scratch.open("xb") as stream:
            if mode or path.exists():
                scratch.chmod(mode or stat.S_IMODE(path.stat().st_mode))
            yield stream
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def note_companion(path: Path) -> None:
    """For a frontend to name a file that belongs to its input or output, and lies outside it."""
    _companions.get([]).append(path)


@contextmanager
def noted_companions() -> Iterator[list[Path]]:
    token = _companions.set([])
    try:
        yield _companions.get()
    finally:
        _companions.reset(token)
