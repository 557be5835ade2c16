"""From LLVM IR to a callable. Object code is cached on disk, and loaded once in a process."""

import ctypes
import threading
from collections.abc import Callable
from functools import cache

import llvmlite.binding as llvm

from irlog.cache import cached
from irlog.solvers.native.assembler import Function

_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p)
_LOCK = threading.Lock()


def load(function: Function) -> Callable[[int, object], int]:
    """A function that takes two pointers."""
    with _LOCK:
        return _SIGNATURE(_linker().address(function))


class _Linker:
    def __init__(self) -> None:
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        target = llvm.Target.from_triple(llvm.get_process_triple())
        self._target = f"{target.triple} {llvm.llvm_version_info}"
        self._machine = target.create_target_machine(opt=1, jit=True)
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target.create_target_machine(jit=True))
        self._addresses: dict[str, int] = {}

    def address(self, function: Function) -> int:
        if function.name not in self._addresses:
            for callee in function.calls:
                self.address(callee)
            code = cached(f"{self._target} {function.name}", lambda: self._compile(function))
            self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
            self._addresses[function.name] = self._engine.get_function_address(function.name)
        return self._addresses[function.name]

    def _compile(self, function: Function) -> bytes:
        module = llvm.parse_assembly(function.text)
        module.triple = self._machine.triple
        module.verify()
        code: bytes = self._machine.emit_object(module)
        return code


@cache
def _linker() -> _Linker:
    return _Linker()
