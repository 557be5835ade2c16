"""The disk cache of parsed rule files, machine code and finished inputs.

What is in it gets run, so it is used only while no other user can write to it, and every entry has a checksum.
"""

import os
import re
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path

from platformdirs import user_cache_dir
from xxhash import xxh3_128_digest, xxh3_128_hexdigest

from irlog.files import replacing

MAX_BYTES = 256 * 2**20
_CHECKSUM_SIZE, _BLOCK = 16, 4096
_STORES_BETWEEN_TRIMS = 500
_stores = count()


def cached(key: str, make: Callable[[], bytes]) -> bytes:
    """Return what `make` gave for this key before. A missing or damaged entry is made again."""
    if (content := find(key)) is None:
        store(key, content := make())
    return content


def find(key: str) -> bytes | None:
    with suppress(OSError):
        path = _entry(key)
        entry = path.read_bytes()
        if entry[:_CHECKSUM_SIZE] == _checksum(path, entry[_CHECKSUM_SIZE:]):
            return entry[_CHECKSUM_SIZE:]
    return None


def store(key: str, content: bytes) -> None:
    with suppress(OSError):  # A cache that cannot be written only costs time.
        _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        path = _entry(key)
        if not next(_stores) % _STORES_BETWEEN_TRIMS:
            trim(MAX_BYTES)
        with replacing(path, durable=False, mode=0o600) as stream:
            stream.write(_checksum(path, content) + content)


def trim(most: int) -> None:
    """Delete the oldest entries until the rest take at most so many bytes."""
    entries = [(each.stat(), each) for each in os.scandir(_folder()) if re.fullmatch("[0-9a-f]{32}", each.name)]
    for status, entry in sorted(entries, key=lambda each: -each[0].st_mtime):
        if (most := most - max(status.st_size, _BLOCK)) < 0:
            Path(entry).unlink(missing_ok=True)


def _folder() -> Path:
    return Path(os.environ.get("IRLOG_CACHE") or user_cache_dir("irlog"))


def _entry(key: str) -> Path:
    folder = _folder()
    status = folder.stat()
    if sys.platform != "win32" and (status.st_uid != os.getuid() or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)):
        raise PermissionError(folder)
    return folder / xxh3_128_hexdigest(key.encode(errors="surrogatepass"))


def _checksum(path: Path, content: bytes) -> bytes:
    return xxh3_128_digest(path.name.encode() + content)
