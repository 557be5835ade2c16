"""Writing an ONNX model back, by editing a copy of the one that was read."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from google.protobuf.message import EncodeError
from google.protobuf.wrappers_pb2 import UInt64Value

from irlog.errors import OutputError
from irlog.files import replacing
from irlog.frontends.onnx.editor import Editor, Touch
from irlog.frontends.onnx.external import ExternalData, move_out, tensors_in
from irlog.frontends.onnx.outlining import Outliner
from irlog.frontends.onnx.proto import pb
from irlog.frontends.onnx.scopes import Scope
from irlog.graph.columns import Column
from irlog.graph.model import Graph

PROTOBUF_LIMIT = 2**31 - 1
_SMALL_TENSOR = 1024


class OnnxOrigin:
    """Keeps the main graph's initializers apart from the model, so that saving need not copy them all."""

    suffixes = (".onnx",)
    records = ("clusters",)

    def __init__(self, model: pb.ModelProto, tops: list[Scope], external: ExternalData, first: Graph) -> None:
        self._model, self._tops, self._external, self._first = model, tops, external, first
        self._weights = model.graph.initializer[:]
        del model.graph.initializer[:]
        for index, weight in enumerate(self._weights):
            model.graph.initializer.add(name=weight.name, dims=[index])

    def rewrite(self, graph: Graph) -> pb.ModelProto:
        return _joined(*self._edited(graph))

    def outputs(self, graph: Graph, inputs: Mapping[str, Any]) -> Mapping[str, Column]:
        from irlog.frontends.onnx.running import outputs, seed

        model, weights = self._edited(graph, seed)
        with TemporaryDirectory() as scratch:
            self._save(model, weights, path := Path(scratch, "model.onnx"))
            return outputs(path, model.graph, inputs)

    def save(self, graph: Graph, path: Path) -> None:
        self._save(*self._edited(graph), path)

    def _save(self, model: pb.ModelProto, weights: list[pb.TensorProto], path: Path) -> None:
        """Data that was external stays so, in a file of its own. So does that of a model too large for one file."""
        if not self._external.used and _write(model, weights, path):
            return
        model = _joined(model, weights)
        spill = not self._external.used
        outside = [t for t in tensors_in(model) if t.data_location or (spill and len(t.raw_data) > _SMALL_TENSOR)]
        data = move_out(outside, self._external, path) if outside else None
        try:
            if not _write(model, [], path):
                raise OutputError("the model is over protobuf's limit of 2 GB, even without its large tensors")
        except (OSError, OutputError):  # An interrupt may come after the model is in place, and then it stays.
            if data:
                data.unlink()
            raise

    def _edited(self, graph: Graph, touch: Touch | None = None) -> tuple[pb.ModelProto, list[pb.TensorProto]]:
        model = pb.ModelProto()
        model.CopyFrom(self._model)
        outcasts = graph.functions[0].outcasts
        if outcasts != self._tops[0].outputs:
            _set_outputs(model, self._weights, outcasts)
        editor = Editor(
            self._first, graph, self._tops, Outliner(model, graph.clusters) if graph.clusters else None, touch
        )
        for function, scope in zip(model.functions[:], self._tops[1:]):
            editor.edit(function, scope, {}, function)
        editor.edit(model.graph, self._tops[0], {}, model)
        weights = []
        for placeholder in model.graph.initializer:
            weight, name = self._weights[placeholder.dims[0]], placeholder.name
            if name != weight.name:
                placeholder.CopyFrom(weight)
                weight, placeholder.name = placeholder, name
            weights.append(weight)
        del model.graph.initializer[:]
        return model, weights


def _joined(model: pb.ModelProto, weights: Sequence[pb.TensorProto]) -> pb.ModelProto:
    for weight in weights:
        model.graph.initializer.add().CopyFrom(weight)
    return model


def _write(model: pb.ModelProto, weights: Sequence[pb.TensorProto], path: Path) -> bool:
    """Write the model as if the weights were in it, one at a time. Returns False if it is too large."""
    try:
        graph = model.graph.SerializeToString()
        rest = pb.ModelProto()
        rest.CopyFrom(model)
        rest.ClearField("graph")
        sizes = [weight.ByteSize() for weight in weights]
    except EncodeError:
        return False
    headers = [_header(pb.GraphProto.INITIALIZER_FIELD_NUMBER, size) for size in sizes]
    size = len(graph) + sum(sizes) + sum(map(len, headers))
    start = rest.SerializeToString() + _header(pb.ModelProto.GRAPH_FIELD_NUMBER, size)
    if len(start) + size > PROTOBUF_LIMIT:
        return False
    with replacing(path) as stream:
        stream.writelines([start, graph])
        for header, weight in zip(headers, weights):
            stream.writelines([header, weight.SerializeToString()])
    return True


def _header(field: int, size: int) -> bytes:
    """What protobuf puts before a message of this size in this field."""
    return bytes([field << 3 | 2]) + (UInt64Value(value=size).SerializeToString()[1:] or b"\0")


def _set_outputs(model: pb.ModelProto, weights: Sequence[pb.TensorProto], names: Sequence[str]) -> None:
    """An output must have a type. Where the model records none, ONNX's shape inference finds it."""
    infos = {info.name: info for info in (*model.graph.value_info, *model.graph.input, *model.graph.output)}
    del model.graph.output[:]
    if not infos.keys() >= set(names):
        from onnx.helper import make_tensor_value_info
        from onnx.shape_inference import infer_shapes

        light = pb.ModelProto()
        light.CopyFrom(model)
        del light.graph.initializer[:]
        for weight in weights:
            info = infos.setdefault(weight.name, make_tensor_value_info(weight.name, weight.data_type, weight.dims))
            if weight.data_location or len(weight.raw_data) > _SMALL_TENSOR:
                light.graph.input.append(info)
            else:
                light.graph.initializer.append(weight)
        infos = {info.name: info for info in infer_shapes(light).graph.value_info} | infos
    model.graph.output.extend(infos.get(name, pb.ValueInfoProto(name=name)) for name in names)
