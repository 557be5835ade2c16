"""The public names of the package."""

from irlog.api import analyze, load
from irlog.equivalence import Difference, Query, compare, same_statements, same_value
from irlog.errors import (
    CheckError,
    GraphFaultError,
    InputError,
    IrlogError,
    LimitError,
    NotNativeError,
    OutputError,
    PlanError,
    RuleError,
    RuleWarning,
    UsageError,
)
from irlog.files import note_companion, replacing
from irlog.graph.attributes import Blob, ValueType
from irlog.graph.builder import Builder
from irlog.graph.model import Graph, Origin
from irlog.loops import Loop, visit_loops
from irlog.passes import PassResult
from irlog.result import Result

__all__ = [
    "Blob",
    "Builder",
    "CheckError",
    "Difference",
    "Graph",
    "GraphFaultError",
    "InputError",
    "IrlogError",
    "LimitError",
    "Loop",
    "NotNativeError",
    "Origin",
    "OutputError",
    "PassResult",
    "PlanError",
    "Query",
    "Result",
    "RuleError",
    "RuleWarning",
    "UsageError",
    "ValueType",
    "analyze",
    "compare",
    "load",
    "note_companion",
    "replacing",
    "same_statements",
    "same_value",
    "visit_loops",
]
