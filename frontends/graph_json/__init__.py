"""Graph JSON, version 1: the format in which any compiler can hand over its IR."""

from irlog.frontends.graph_json.reader import adopt, read
from irlog.frontends.graph_json.writer import describe

__all__ = ["adopt", "describe", "read"]
