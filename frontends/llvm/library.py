"""The calls into LLVM.

LLVM crashes on some malformed input, so a file is read by running this module as a script: from the file's bytes on
standard input to LLVM's print of them. To start quickly, it imports nothing of irlog.
"""

import os
import re
import sys
from threading import Lock

import llvmlite.binding as llvm

_OPTIONS = Lock()
_MADE_UP_NAMES = re.compile(r'(; ModuleID = .*\n)?(source_filename = "<string>"\n)?\n*')


def verified(source: str | bytes, context: llvm.ContextRef | None = None) -> llvm.ModuleRef:
    """Parse text or bitcode. Raises `RuntimeError` with LLVM's message."""
    parse = llvm.parse_assembly if isinstance(source, str) else llvm.parse_bitcode
    with _OPTIONS:
        # The upgrade aborts the process on a broken module, and silently drops debug information that it dislikes.
        llvm.set_option("irlog", "-disable-auto-upgrade-debug-info=true")
        try:
            module = parse(source, context or llvm.create_context())
        finally:
            llvm.set_option("irlog", "-disable-auto-upgrade-debug-info=false")
    module.verify()
    return module


def printed(module: llvm.ModuleRef) -> str:
    return _MADE_UP_NAMES.sub("", str(module), count=1)


def _main(encoding: str) -> None:
    content = sys.stdin.buffer.read()
    try:
        module = verified(content if encoding == "bitcode" else content.decode())
    except RuntimeError as error:
        sys.exit(str(error))
    sys.stdout.buffer.write(printed(module).encode())
    sys.stdout.flush()
    os._exit(0)  # Freeing a large module takes a while.


if __name__ == "__main__":
    _main(sys.argv[1])
