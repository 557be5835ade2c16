"""Fact tables, and the lowering of a graph to them."""
