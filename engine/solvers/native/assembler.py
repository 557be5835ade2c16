"""Writing one function of LLVM IR as text, which is many times faster than building it from objects."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from xxhash import xxh3_128_hexdigest

_SELF = "__self__"


@dataclass(frozen=True, eq=False)
class Function:
    """A function, named by a hash of its IR, so that functions that are alike share one machine code."""

    returns: str
    parameters: tuple[str, ...]
    text: str
    calls: tuple[Function, ...]
    name: str

    @property
    def callees(self) -> set[Function]:
        """At any depth."""
        return set(self.calls).union(*(callee.callees for callee in self.calls))


class Assembler:
    def __init__(self, returns: str, *parameters: str) -> None:
        self._returns, self._parameters = returns, parameters
        self._lines: list[str] = []
        self._variables: list[str] = []
        self._calls: dict[str, Function] = {}
        self._count = 0
        self.block = "entry"
        self.parameters = [f"%p{index}" for index in range(len(parameters))]

    def finish(self) -> Function:
        declarations = [
            f"declare {callee.returns} @{name}({', '.join(callee.parameters)})" for name, callee in self._calls.items()
        ]
        signature = ", ".join(map(" ".join, zip(self._parameters, self.parameters)))
        header = f"define {self._returns} @{_SELF}({signature}) nounwind {{\nentry:"
        text = "\n".join([*declarations, header, *self._variables, *self._lines, "}"])
        name = "f" + xxh3_128_hexdigest(text.encode())
        return Function(self._returns, self._parameters, text.replace(_SELF, name), tuple(self._calls.values()), name)

    def do(self, instruction: str) -> None:
        self._lines.append(instruction)

    def let(self, instruction: str, name: str | None = None) -> str:
        name = name or self.name()
        self._lines.append(f"{name} = {instruction}")
        return name

    def name(self) -> str:
        self._count += 1
        return f"%v{self._count}"

    def variable(self, type: str) -> str:
        """A slot on the stack."""
        name = self.name()
        self._variables.append(f"{name} = alloca {type}")
        return name

    def call(self, callee: Function, *arguments: object) -> str:
        self._calls[callee.name] = callee
        typed = ", ".join(f"{type} {value}" for type, value in zip(callee.parameters, arguments, strict=True))
        return self.let(f"call {callee.returns} @{callee.name}({typed})")

    # Control flow.

    def label(self) -> str:
        self._count += 1
        return f"b{self._count}"

    def start(self, label: str) -> None:
        self._lines.append(f"{label}:")
        self.block = label

    def jump(self, label: str) -> None:
        self._lines.append(f"br label %{label}")

    def enter(self, label: str) -> None:
        self.jump(label)
        self.start(label)

    def branch(self, condition: str, then: str, otherwise: str) -> None:
        self._lines.append(f"br i1 {condition}, label %{then}, label %{otherwise}")

    def require(self, comparison: str, otherwise: str) -> None:
        """Go on if `icmp comparison` holds."""
        then = self.label()
        self.branch(self.let(f"icmp {comparison}"), then, otherwise)
        self.start(then)

    def merge(self, type: str, incoming: Iterable[tuple[object, str]]) -> str:
        return self.let(f"phi {type} " + ", ".join(f"[{value}, %{block}]" for value, block in incoming))

    def loop(self, type: str, first: object) -> tuple[str, str, str, str]:
        """Start a loop. Returns its variable, the name and the block to give the next value in, and its head."""
        before, head, latch, following = self.block, self.label(), self.label(), self.name()
        self.enter(head)
        return self.merge(type, [(first, before), (following, latch)]), following, latch, head

    def count(self, low: object, end: object, done: str) -> tuple[str, str]:
        """Loop over the 64-bit integers from `low` up to before `end`. Returns each, and the label to go on."""
        number, following, latch, head = self.loop("i64", low)
        body = self.label()
        self.branch(self.let(f"icmp slt i64 {number}, {end}"), body, done)
        self.start(latch)
        self.let(f"add i64 {number}, 1", following)
        self.jump(head)
        self.start(body)
        return number, latch

    # Memory.

    def at(self, type: str, array: str, index: object) -> str:
        return self.let(f"getelementptr {type}, ptr {array}, i64 {index}")

    def get(self, record: str, field: int, type: str = "i64") -> str:
        return self.let(f"load {type}, ptr {self.at('i64', record, field)}")

    def put(self, record: str, field: int, value: object) -> None:
        self.do(f"store i64 {value}, ptr {self.at('i64', record, field)}")

    def cell(self, row: str, index: object) -> str:
        return self.let(f"load i32, ptr {self.at('i32', row, index)}")

    def widen(self, value: object) -> str:
        return self.let(f"sext i32 {value} to i64")

    def narrow(self, value: object) -> str:
        return self.let(f"trunc i64 {value} to i32")
