"""Making clusters real: each becomes a local function, and a call of it."""

from collections import Counter
from collections.abc import Sequence
from itertools import count, groupby
from typing import TypeAlias

from irlog.frontends.onnx.proto import pb
from irlog.frontends.onnx.scopes import Body, Scope, subgraphs
from irlog.graph.clusters import Clusters
from irlog.graph.columns import NONE

Holder: TypeAlias = "pb.ModelProto | pb.FunctionProto"
DOMAIN = "irlog.clusters"
_FUNCTIONS_SINCE, _VALUE_INFO_SINCE = 8, 10


class Outliner:
    def __init__(self, model: pb.ModelProto, clusters: Clusters) -> None:
        self._model = model
        self._clusters = clusters
        taken = {function.name for function in model.functions if function.domain == DOMAIN}
        self._names = (name for number in count() if (name := f"cluster_{number}") not in taken)

    def outline(self, body: Body, ops: Sequence[int], holder: Holder) -> None:
        """`ops` are those of the body's nodes, and `holder` is what imports its opsets."""
        clusters = self._clusters
        if (clusters.of_op[list(ops)] == NONE).all():
            return
        if DOMAIN not in {opset.domain for opset in holder.opset_import}:
            holder.opset_import.add(domain=DOMAIN, version=1)
        if DOMAIN not in {opset.domain for opset in self._model.opset_import}:
            self._model.opset_import.add(domain=DOMAIN, version=1)
        self._model.ir_version = max(self._model.ir_version, _FUNCTIONS_SINCE)

        nodes = body.node[:]
        readers = Counter(name for node in nodes for name in _needs(node))
        readers.update([each.name for each in body.output] if isinstance(body, pb.GraphProto) else body.output)
        infos = {info.name: info for info in body.value_info}
        del body.node[:]
        scheduled = sorted(zip(ops, nodes), key=lambda pair: clusters.position[pair[0]])
        for cluster, run in groupby(scheduled, key=lambda pair: clusters.of_op[pair[0]]):
            members = [node for _, node in run]
            if cluster == NONE:
                body.node.extend(members)
                continue
            function = self._function(members, readers, holder)
            body.node.add(
                op_type=function.name,
                domain=DOMAIN,
                name=clusters.names[cluster],
                input=function.input,
                output=function.output,
            )
            inner = [
                infos.pop(name)
                for node in members
                for name in node.output
                if name in infos and name not in function.output
            ]
            if self._model.ir_version >= _VALUE_INFO_SINCE:
                function.value_info.extend(inner)
        del body.value_info[:]
        body.value_info.extend(infos.values())

    def _function(self, nodes: list[pb.NodeProto], readers: Counter[str], holder: Holder) -> pb.FunctionProto:
        reads = Counter(name for node in nodes for name in _needs(node))
        made = dict.fromkeys(name for node in nodes for name in node.output if name)
        outputs = [name for name in made if readers[name] > reads[name]]
        return self._model.functions.add(
            name=next(self._names),
            domain=DOMAIN,
            input=[name for name in reads if name not in made],
            output=outputs or list(made)[-1:],  # A call must have an output, even if nothing reads it.
            node=nodes,
            opset_import=holder.opset_import,
        )


def _needs(node: pb.NodeProto) -> list[str]:
    captured = (name for _, graph in subgraphs(node.attribute) for name in sorted(Scope(graph).captures))
    return [name for name in (*node.input, *captured) if name]
