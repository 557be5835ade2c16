"""Lowering a graph to the facts that a program reads."""

from irlog.lowering.relations import Lowering

__all__ = ["Lowering"]
