"""The nodes of a graph or of a function, with their inputs resolved."""

import re
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from irlog.errors import InputError, OutputError
from irlog.frontends.tensorflow.attributes import AttributeReader
from irlog.frontends.tensorflow.ports import MOST_OUTPUTS, Port, ports_of
from irlog.frontends.tensorflow.proto import Proto

Source: TypeAlias = tuple[int, int]
"""A node and one of its outputs, or ARGUMENT and one of the function's arguments."""
ARGUMENT = -1

_BAD_NAME = re.compile(r"[:^]")
_INDEX = re.compile(r"[0-9]{1,9}")


class Body:
    """The top level of a GraphDef, where an input is `node`, `node:index` or `^node`."""

    arguments: Sequence[str] = ()
    where = ""

    def __init__(self, nodes: Sequence[Proto], outputs: Mapping[str, Sequence[str]], reader: AttributeReader) -> None:
        """`outputs` describes the kinds of op whose outputs are known."""
        self.names: list[str] = [node.name for node in nodes]
        self.kinds: list[str] = [node.op for node in nodes]
        self.attrs = [reader.of(node) for node in nodes]
        self.index = {name: node for node, name in enumerate(self.names)}
        self._check_names()
        self.ports = {
            node: ports_of(self.names[node], outputs[kind], self.attrs[node])
            for node, kind in enumerate(self.kinds)
            if kind in outputs
        }
        self.counts = [1] * len(nodes)
        """How many outputs each node has. Where that is not known: as many as the graph shows, and at least one."""
        self.reads: list[list[Source]] = []
        self.waits: dict[int, list[int]] = {}
        inputs = [node.input[:] for node in nodes]
        self._count_outputs(inputs)
        self._resolve(inputs)

    def spelled(self, name: str, source: Source) -> str:
        """How an input refers to an output of the node, which is now called `name`."""
        return f"{name}:{source[1]}" if source[1] else name

    def _check_names(self) -> None:
        for node, (name, kind) in enumerate(zip(self.names, self.kinds)):
            if not name or not kind:
                raise InputError(f"node {name or node + 1!r}{self.where} has no {'op' if name else 'name'}")
            if self.index[name] != node:
                raise InputError(f"several nodes{self.where} are named {name!r}")
        for name in filter(_BAD_NAME.search, self.names):
            raise InputError(f"{name!r}{self.where} is not a valid name for a node")

    def _count_outputs(self, inputs: list[list[str]]) -> None:
        for node, attrs in enumerate(self.attrs):
            if isinstance(shapes := attrs.get("_output_shapes"), tuple) and shapes:
                self.counts[node] = len(shapes)
        for node, ports in self.ports.items():
            self.counts[node] = len(ports)

    def _resolve(self, inputs: list[list[str]]) -> None:
        for node, references in enumerate(inputs):
            sources = []
            for reference in references:
                try:
                    if reference.startswith("^"):
                        self.waits.setdefault(node, []).append(self.index[reference[1:]])
                    else:
                        sources.append(self.source(reference))
                except (KeyError, ValueError):
                    reader = f"the node {self.names[node]!r}{self.where}"
                    raise InputError(f"{reader} has the input {reference!r}, which nothing defines") from None
            self.reads.append(sources)

    def source(self, reference: str) -> Source:
        name, colon, output = reference.partition(":")
        node, index = self.index[name], _number(output) if colon else 0
        if index >= self.counts[node]:
            if node in self.ports or index >= MOST_OUTPUTS:
                raise KeyError(reference)
            self.counts[node] = index + 1
        return node, index


class FunctionBody(Body):
    """Here an input is `argument`, `node:name:index` or `^node`."""

    def __init__(self, function: Proto, outputs: Mapping[str, Sequence[str]], reader: AttributeReader) -> None:
        signature = function.signature
        self.where = f" in the function {signature.name!r}"
        self.arguments = [each.name for each in signature.input_arg]
        self._returned = [function.ret.get(each.name, "") for each in signature.output_arg]
        super().__init__(function.node_def[:], outputs, reader)
        try:
            self.returns = {each.name: self.source(ret) for each, ret in zip(signature.output_arg, self._returned)}
            self.control_returns = [self.index[name] for name in function.control_ret.values()]
        except (KeyError, ValueError):
            raise InputError(f"the function {signature.name!r} returns something that nothing defines") from None

    def spelled(self, name: str, source: Source) -> str:
        ports = self.ports[source[0]]
        if not ports:
            raise OutputError(f"nothing says what the output of {name!r}{self.where} is called")
        return "{}:{}:{}".format(name, *ports[source[1]])

    def _count_outputs(self, inputs: list[list[str]]) -> None:
        """An op that is not listed is taken to have the outputs that are read from any op of its kind."""
        seen: dict[str, set[Port]] = {kind: set() for kind in self.kinds}
        for reference in {*self._returned, *(each for references in inputs for each in references)}:
            name, *port = reference.split(":")
            if len(port) == 2 and name in self.index and _INDEX.fullmatch(port[1]):
                seen[self.kinds[self.index[name]]].add((port[0], int(port[1])))
        guessed = {kind: sorted(ports) for kind, ports in seen.items()}
        for node, kind in enumerate(self.kinds):
            listed = node in self.ports
            self.counts[node] = len(self.ports.setdefault(node, guessed[kind])) or int(not listed)
        self._sources = {
            f"{self.names[node]}:{name}:{item}": (node, index)
            for node, ports in self.ports.items()
            for index, (name, item) in enumerate(ports)
        } | {name: (ARGUMENT, index) for index, name in enumerate(self.arguments)}

    def source(self, reference: str) -> Source:
        return self._sources[reference]


def is_plain(function: Proto) -> bool:
    """False for a template over attributes, and for a body that reads whole lists or waits for an argument."""
    signature = function.signature
    waits = {f"^{each.name}" for each in signature.input_arg}
    inputs = {*function.ret.values(), *(each for node in function.node_def for each in node.input[:])}
    return not signature.attr and waits.isdisjoint(inputs) and all(each.count(":") != 1 for each in inputs)


def _number(text: str) -> int:
    if not _INDEX.fullmatch(text):
        raise ValueError(text)
    return int(text)
