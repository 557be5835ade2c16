"""LLVM IR, as text and as bitcode. LLVM parses, verifies and prints a module; irlog scans and edits that print."""

from irlog.frontends.llvm.loading import adopt, read

__all__ = ["adopt", "read"]
