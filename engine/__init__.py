"""Compiler passes written as logic rules. The names in `irlog.public` load on first use."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from irlog.public import *  # noqa: F403
else:
    # So that the command can prepare the process before NumPy loads.
    def __getattr__(name: str) -> object:
        if name.isidentifier() and find_spec(f"{__name__}.{name}"):
            return import_module(f"{__name__}.{name}")
        return getattr(import_module("irlog.public"), name)

    def __dir__() -> list[str]:
        return __getattr__("__all__")
