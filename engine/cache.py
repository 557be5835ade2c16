"""The disk cache of parsed rule files and machine code."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import platformdirs
from xxhash import xxh3_128_digest, xxh3_128_hexdigest

from irlog.files import replacing

_CHECKSUM_SIZE = 16


def cached(key: str, make: Callable[[], bytes]) -> bytes:
    """Return what `make` gave for this key before. A missing or damaged entry is made again."""
    folder = Path(os.environ.get("IRLOG_CACHE") or platformdirs.user_cache_dir("irlog"))
    name = xxh3_128_hexdigest(key.encode())
    with suppress(OSError):
        entry = (folder / name).read_bytes()
        if entry[:_CHECKSUM_SIZE] == _checksum(name, entry[_CHECKSUM_SIZE:]):
            return entry[_CHECKSUM_SIZE:]
    content = make()
    with suppress(OSError):  # A cache that cannot be written only costs time.
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(folder / name, durable=False) as stream:
            stream.write(_checksum(name, content) + content)
    return content


def _checksum(name: str, content: bytes) -> bytes:
    return xxh3_128_digest(name.encode() + content)
