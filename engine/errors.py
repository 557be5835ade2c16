"""One error type per thing a user can get wrong. `status` is the command's exit status."""

from collections.abc import Iterable
from typing import Any


class IrlogError(Exception):
    """Any fault that has a message for the user."""

    status = 2


class UsageError(IrlogError):
    """The options or arguments do not fit together."""


class InputError(IrlogError):
    """An input cannot be read as a graph or as facts."""


class OutputError(IrlogError):
    """The output cannot be written."""


class RuleError(IrlogError):
    """A rule file is malformed."""


class NotNativeError(RuleError):
    """A rule is valid, but only clingo can run it."""


class LimitError(RuleError):
    """A recursion did not end within its limits."""


class ExtentError(RuleError):
    """A term is too large to write out."""


class RuleWarning(UserWarning):
    """A rule runs, but looks like a mistake."""


class StoppedError(IrlogError):
    """The rules ran, and their answer ends the run."""

    status = 1
    stopped: Any = None
    """The pass, at the round that failed, for `--why` to look into."""


class GraphFaultError(StoppedError):
    """The rules derived `error(...)`, or have no answer set."""


class PlanError(StoppedError):
    """The rules asked for edits that would break the graph."""


class CheckError(IrlogError):
    """The rewritten program does not behave as the original does."""

    status = 1


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name."""
    from difflib import get_close_matches

    return "".join(f"; did you mean {close}?" for close in get_close_matches(name, sorted(known), 1, 0.7))
