"""Compiler passes written as logic rules."""

from irlog.api import Result, analyze, load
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
from irlog.passes import PassResult

__all__ = [
    "Builder",
    "Graph",
    "GraphFaultError",
    "InputError",
    "IrlogError",
    "NotNativeError",
    "OutputError",
    "PassResult",
    "PlanError",
    "Result",
    "RuleError",
    "UsageError",
    "ValueType",
    "analyze",
    "load",
]
