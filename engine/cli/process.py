"""The process that the command runs in. This loads before any library does."""

import gc
import io
import os
import sys

_INTERRUPTED, _PIPE_CLOSED = 130, 141
_M_ARENA_MAX = -8


def run() -> None:
    """The entry point."""
    prepare()
    try:
        from irlog.cli.main import main

        status = main()
        sys.stdout.flush()
    except KeyboardInterrupt:
        os._exit(_INTERRUPTED)  # A thread may still be inside clingo.
    except BrokenPipeError:
        os._exit(_PIPE_CLOSED)
    gc.freeze()
    sys.exit(status)


def prepare() -> None:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")
    gc.disable()  # Importing, reading and writing all run faster. Work on several inputs collects between them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Nothing here multiplies matrices, and threads start slowly.
    if sys.platform == "linux":
        import ctypes
        import resource

        # Solvers run in a thread. With one heap for all, what they free serves for writing.
        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
            mallopt(_M_ARENA_MAX, 1)
        # Asking for more than the machine has then fails with a message, before the kernel has to kill.
        if resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
            memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
            resource.setrlimit(resource.RLIMIT_DATA, (memory, resource.RLIM_INFINITY))
