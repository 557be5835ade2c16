"""The outputs of ops, which a GraphDef does not list. A function body reads one as `node:name:index`."""

from collections.abc import Sequence
from typing import TypeAlias

from irlog.errors import InputError
from irlog.graph.attributes import Attributes

Port: TypeAlias = tuple[str, int]

MOST_OUTPUTS = 2**16

# `name*attr` is a list, whose length the attribute gives. Every pure op with other than one output is here.
_TABLE = """
NoOp ControlTrigger Assert AssignVariableOp AssignAddVariableOp AssignSubVariableOp SaveV2:
Placeholder PlaceholderV2 Const: output
Switch RefSwitch: output_false output_true
Merge RefMerge: output value_index
PartitionedCall StatefulPartitionedCall If StatelessIf Case StatelessCase: output*Tout
While StatelessWhile IdentityN: output*T
Split SplitV: output*num_split
Unpack: output*num
ShapeN: output*N
ConcatOffset: offset*N
DynamicPartition: outputs*num_partitions
OptionalGetValue: components*output_types
RestoreV2: tensors*dtypes
IteratorGetNext: components*output_types
BroadcastGradientArgs: r0 r1
TopK TopKV2: values indices
Unique UniqueV2: y idx
UniqueWithCounts UniqueWithCountsV2: y idx count
ListDiff: out idx
MaxPoolWithArgmax: output argmax
SoftmaxCrossEntropyWithLogits SparseSoftmaxCrossEntropyWithLogits: loss backprop
FusedBatchNorm FusedBatchNormV2: y batch_mean batch_variance reserve_space_1 reserve_space_2
FusedBatchNormV3: y batch_mean batch_variance reserve_space_1 reserve_space_2 reserve_space_3
FusedBatchNormGrad FusedBatchNormGradV2: x_backprop scale_backprop offset_backprop reserve_space_3 reserve_space_4
FusedBatchNormGradV3: x_backprop scale_backprop offset_backprop reserve_space_4 reserve_space_5
LSTMBlockCell BlockLSTM BlockLSTMV2: i cs f o ci co h
GRUBlockCell: r u c h
Qr: q r
Lu: lu p
Svd: s u v
SelfAdjointEigV2: e v
LogMatrixDeterminant: sign log_abs_determinant
NonMaxSuppressionV4: selected_indices valid_outputs
NonMaxSuppressionV5: selected_indices selected_scores valid_outputs
QuantizeV2: output output_min output_max
SparseReshape: output_indices output_shape
SparseReorder: output_indices output_values
SparseFillEmptyRows: output_indices output_values empty_row_indicator reverse_index_map
StringSplit StringSplitV2: indices values shape
RaggedRange: rt_nested_splits rt_dense_values
StatelessRandomGetKeyCounter: key counter
TensorListPopBack: output_handle tensor
TensorListConcat TensorListConcatV2: tensor lengths
TensorArrayV3: handle flow
TensorArrayGradV3: grad_handle flow_out
"""

OUTPUTS: dict[str, Sequence[str]] = {
    kind: outputs.split()
    for kinds, _, outputs in (line.partition(":") for line in _TABLE.splitlines())
    for kind in kinds.split()
}


def ports_of(node: str, outputs: Sequence[str], attrs: Attributes) -> list[Port]:
    ports = []
    for name, _, sized_by in (output.partition("*") for output in outputs):
        size = attrs.get(sized_by) if sized_by else 1
        count = len(size) if isinstance(size, tuple) else size
        if not isinstance(count, int) or not 0 <= count <= MOST_OUTPUTS:
            raise InputError(f"the node {node!r} needs the attribute {sized_by!r} to say how many outputs it has")
        ports += [(name, index) for index in range(count)]
    return ports
