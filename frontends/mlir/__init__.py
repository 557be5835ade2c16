"""MLIR, through xDSL: the generic form of any dialect, and the custom syntax that xDSL knows."""

from irlog.extras import needing

with needing("mlir"):
    from irlog.frontends.mlir.files import read
    from irlog.frontends.mlir.objects import adopt

__all__ = ["adopt", "read"]
