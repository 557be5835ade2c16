"""The nodes that a SavedModel names outside its graph."""

from collections.abc import Iterator

from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import DecodeError

from irlog.frontends.tensorflow.proto import Proto, unknown_fields


def fetched(meta_graph: Proto) -> list[str]:
    """The nodes whose outputs the signatures return."""
    signatures = meta_graph.signature_def
    infos = [info for key in sorted(signatures) for _, info in sorted(signatures[key].outputs.items())]
    return [_node(name) for info in infos for name in _tensors(info)]


def mentioned(meta_graph: Proto) -> set[str]:
    """The nodes that a loader may feed, run or look up."""
    saver = meta_graph.saver_def
    names = [saver.filename_tensor_name, saver.save_tensor_name, saver.restore_op_name]
    names += [each.constant.operation for each in meta_graph.object_graph_def.nodes]
    fed = [info for signature in meta_graph.signature_def.values() for info in signature.inputs.values()]
    for info in *fed, *(asset.tensor_info for asset in meta_graph.asset_file_def):
        names += _tensors(info)
    for collection in meta_graph.collection_def.values():
        names += collection.node_list.value
        names += _strings([*collection.bytes_list.value, *(each.value for each in collection.any_list.value)])
    return set(map(_node, names))


def captured(meta_graph: Proto) -> dict[str, set[str]]:
    """The same for the nodes of each function."""
    found: dict[str, set[str]] = {}
    for each in meta_graph.object_graph_def.nodes:
        found.setdefault(each.captured_tensor.concrete_function, set()).add(_node(each.captured_tensor.name))
    return found


def _node(reference: str) -> str:
    return reference.removeprefix("^").partition(":")[0]


def _tensors(info: Proto) -> list[str]:
    sparse = info.coo_sparse
    names = [info.name, sparse.values_tensor_name, sparse.indices_tensor_name, sparse.dense_shape_tensor_name]
    return [*filter(None, names), *(name for part in info.composite_tensor.components for name in _tensors(part))]


def _strings(pending: list[bytes]) -> Iterator[str]:
    """Every string in messages of unknown types: a collection may hold variables, loop contexts or a user's own."""
    while pending:
        encoded = pending.pop()
        yield encoded.decode(errors="replace")
        try:
            fields = unknown_fields(Empty.FromString(encoded))
        except DecodeError:
            continue
        pending += [data for _, data in fields if isinstance(data, bytes)]
