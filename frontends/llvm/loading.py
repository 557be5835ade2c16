"""From a file or a module to LLVM's own print of it, which is regular enough to scan. Only valid IR gets through."""

from __future__ import annotations

import codecs
import re
import sys
from pathlib import Path
from subprocess import PIPE, Popen
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, BinaryIO, cast

from irlog.errors import InputError
from irlog.frontends.llvm.listing import Listing
from irlog.frontends.llvm.messages import about_crash, about_input, shortened
from irlog.frontends.llvm.reader import build
from irlog.frontends.llvm.writer import LlvmOrigin
from irlog.graph.model import Graph

if TYPE_CHECKING:
    from llvmlite.binding import ModuleRef

_REJECTED = 3
_BITCODE_MAGIC = b"BC\xc0\xde", b"\xde\xc0\x17\x0b"


def read(path: Path) -> Graph:
    content = path.read_bytes()
    bitcode = content.startswith(_BITCODE_MAGIC) or path.suffix.lower() == ".bc"
    if not bitcode:
        content = _plain_text(content, path)
    command = [sys.executable, "-P", str(Path(__file__).with_name("library.py")), "bitcode" if bitcode else "text"]
    with TemporaryFile() as source, TemporaryFile("w+", errors="replace") as errors:
        source.write(content)
        source.seek(0)
        with Popen(command, stdin=source, stdout=PIPE, stderr=errors) as llvm:
            printed = cast(BinaryIO, llvm.stdout).read().decode(errors="replace")
            try:
                scanned: tuple[Graph, Listing] | InputError = _scanned(printed)  # LLVM verifies it meanwhile.
            except InputError as error:
                scanned = error
        errors.seek(0)
        if llvm.returncode == _REJECTED:
            raise InputError(about_input(errors.read(), path, "" if bitcode else content.decode()))
        if llvm.returncode:
            raise InputError(about_crash(errors.read()))
    if isinstance(scanned, InputError):
        raise scanned
    return LlvmOrigin.attached(*scanned, bitcode=bitcode)


def adopt(module: ModuleRef) -> Graph:
    try:
        module.verify()
    except RuntimeError as error:
        raise InputError(shortened(str(error))) from None
    return LlvmOrigin.attached(*_scanned(str(module)), source=module)


def _scanned(printed: str) -> tuple[Graph, Listing]:
    try:
        return build(printed)
    except (LookupError, ValueError) as error:
        raise InputError("irlog cannot follow the text that LLVM prints for it") from error


def _plain_text(content: bytes, path: Path) -> bytes:
    """llvmlite stops at a NUL, and takes only UTF-8. Other bytes mean the same in a string once they are escaped."""
    content = content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
    if (nul := content.find(b"\0")) >= 0:
        line = content.count(b"\n", 0, nul) + 1
        raise InputError(f"{path}:{line}: a NUL byte, so this is not LLVM IR in ASCII or UTF-8")
    if content.isascii():
        return content
    return re.sub(rb"\\\\|\\?[\x80-\xff]", lambda found: _escaped(found[0]), content)


def _escaped(found: bytes) -> bytes:
    return found if found.isascii() else b"".join(b"\\%02X" % byte for byte in found)
