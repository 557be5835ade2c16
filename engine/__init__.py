"""Compiler passes written as logic rules."""

from irlog.api import Result, analyze, load
from irlog.equivalence import Difference, Query, compare, same_statements, same_value
from irlog.errors import (
    GraphFaultError,
    InputError,
    IrlogError,
    NotNativeError,
    OutputError,
    PlanError,
    RuleError,
    UsageError,
)
from irlog.files import replacing
from irlog.graph.attributes import Blob, ValueType
from irlog.graph.builder import Builder
from irlog.graph.model import Graph, Origin
from irlog.loops import Loop, visit_loops
from irlog.passes import PassResult

__all__ = [
    "Blob",
    "Builder",
    "Difference",
    "Graph",
    "GraphFaultError",
    "InputError",
    "IrlogError",
    "Loop",
    "NotNativeError",
    "Origin",
    "OutputError",
    "PassResult",
    "PlanError",
    "Query",
    "Result",
    "RuleError",
    "UsageError",
    "ValueType",
    "analyze",
    "compare",
    "load",
    "replacing",
    "same_statements",
    "same_value",
    "visit_loops",
]
