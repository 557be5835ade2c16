"""MLIR, through xDSL: the generic form of any dialect, and the custom syntax that xDSL knows."""

from importlib.util import find_spec

from irlog.errors import UsageError

if find_spec("xdsl") is None:
    raise UsageError('reading MLIR needs xDSL; install it with: pip install ".[mlir]"')

from irlog.frontends.mlir.files import read
from irlog.frontends.mlir.objects import adopt

__all__ = ["adopt", "read"]
