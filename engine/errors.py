"""One error type per thing a user can get wrong. `status` is the command's exit status."""

from collections.abc import Iterable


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


class GraphFaultError(IrlogError):
    """The rules derived `error(...)`, or have no answer set."""

    status = 1


class PlanError(IrlogError):
    """The rules asked for edits that would break the graph."""

    status = 1


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name."""
    from difflib import get_close_matches

    return "".join(f"; did you mean {close}?" for close in get_close_matches(name, sorted(known), 1))
