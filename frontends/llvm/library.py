"""The calls into LLVM.

LLVM crashes on some malformed input, so a file is read by running this module as a script: from the file's bytes on
standard input to LLVM's print of them. The exit status is 3 if LLVM rejects them. To start quickly,
it imports nothing of irlog.
"""

import os
import re
import sys
import weakref
from threading import Lock

import llvmlite.binding as llvm

_OPTIONS = Lock()
_MADE_UP_NAMES = re.compile(r'(; ModuleID = .*\n)?(source_filename = "<string>"\n)?\n*')


def parsed(source: str | bytes, context: llvm.ContextRef | None = None) -> llvm.ModuleRef:
    """Parse text or bitcode, without verifying it. Raises `RuntimeError` with LLVM's message."""
    parse = llvm.parse_assembly if isinstance(source, str) else llvm.parse_bitcode
    context = context or llvm.create_context()
    with _OPTIONS:
        # The upgrade aborts the process on a broken module, and silently drops debug information that it dislikes.
        llvm.set_option("irlog", "-disable-auto-upgrade-debug-info=true")
        try:
            module = parse(source, context)
        finally:
            llvm.set_option("irlog", "-disable-auto-upgrade-debug-info=false")
    # If both were in one cycle of garbage, the context could be freed first, and freeing the module would crash.
    weakref.finalize(module, id, context)
    return module


def _main(encoding: str) -> None:
    content = sys.stdin.buffer.read()
    try:
        module = parsed(content if encoding == "bitcode" else content.decode())
        with os.fdopen(sys.stdout.fileno(), "wb") as output:  # Once it is closed, the reader can start.
            output.write(_MADE_UP_NAMES.sub("", str(module), count=1).encode())
        module.verify()
    except RuntimeError as error:
        print(error, file=sys.stderr, flush=True)
        os._exit(3)
    os._exit(0)  # Freeing a large module takes a while.


if __name__ == "__main__":
    _main(sys.argv[1])
