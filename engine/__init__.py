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
from irlog.graph.attributes import ValueType
from irlog.graph.builder import Builder
from irlog.graph.model import Graph
from irlog.loops import Loop, visit_loops
from irlog.passes import PassResult

__all__ = [
    "Builder",
    "Difference",
    "Graph",
    "GraphFaultError",
    "InputError",
    "IrlogError",
    "Loop",
    "NotNativeError",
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
    "same_statements",
    "same_value",
    "visit_loops",
]
