% TensorFlow. An op's kind is its node's `op`, its `after` edges are the control inputs, and its device is the
% attribute "device". TensorFlow's own `is_stateful` misses many writers, so an op that is not listed here is kept.

#include "common/anchoring.lp".

control_input(Op, Earlier) :- op_after(Op, Earlier).
runs_by_dataflow(Block)    :- block_function(Block, _).
keeps_names(Op)            :- op(Op).

constant_op(Op) :- kind(Op, ("Const"; "HostConst")).

% Whatever can be fed stays as it is.
placeholder(Op)     :- kind(Op, ("Placeholder"; "PlaceholderV2"; "PlaceholderWithDefault")).
pure(Op)            :- placeholder(Op).
dont_touch(Op)      :- placeholder(Op).
named_outside(Op)   :- placeholder(Op).
never_clustered(Op) :- placeholder(Op).
dont_touch(Op)      :- attr(Op, "_grappler_do_not_remove", _).

% A call is as pure as the function's body.
pure(Op)             :- op_callee(Op, _).
inherits_effects(Op) :- op_callee(Op, _).

reads_only(Op) :- kind(Op, ("ReadVariableOp"; "ResourceGather"; "ResourceGatherNd"; "VariableShape")).
reads_only(Op) :- kind(Op, ("VarIsInitializedOp"; "IsVariableInitialized")).

% Runtimes fuse each of these with its one reader.
reads_only(Op) :- kind(Op, "Dequantize").

% A ref is a variable itself, so what an op reads from one depends on when it runs. Any unlisted op may give one.
passes_ref(Op)   :- kind(Op, ("RefIdentity"; "RefSwitch"; "RefMerge"; "RefEnter"; "RefExit"; "RefNextIteration")).
gives_values(Op) :- pure(Op).
gives_values(Op) :- kind(Op, Name), value_kind(Name).
changing(Value)  :- result(Op, _, Value), not gives_values(Op).

% So does what it reads from a tensor that another op overwrites in place, or that shares its buffer with one.
overwritten(Value)  :- kind(Op, ("InplaceAdd"; "InplaceSub"; "InplaceUpdate")), operand(Op, 0, Value).
aliasing(Op)        :- overwritten(_), kind(Op, Name), aliasing_kind(Name).
overwritten(Source) :- overwrites(Op), operand(Op, _, Source).
overwritten(Value)  :- overwrites(Op), result(Op, _, Value).
overwrites(Op)      :- overwritten(Value), result(Op, _, Value), aliasing(Op).
overwrites(Op)      :- overwritten(Value), operand(Op, _, Value), aliasing(Op).
changing(Value)     :- overwritten(Value).

snapshot(Op)   :- changing(Value), operand(Op, _, Value), pure(Op).
reads_only(Op) :- snapshot(Op).
reads_only(Op) :- passes_ref(Op).
reads_only(Op) :- overwritten(Value), result(Op, _, Value), pure(Op).

% An Identity does more than forward its operand if it takes a snapshot, moves it to another device, carries a
% private attribute such as a custom gradient, or stands for control edges that cannot move.
copying(Op, Source) :- kind(Op, "Identity"), operand(Op, 0, Source).
identity_op(Op)     :- copying(Op, _), not snapshot(Op), not moves(Op), not marked(Op), not anchor(Op).

marked(Op)                :- attr(Op, "has_private_attrs", true).
copies_from(Op, Producer) :- copying(Op, Source), result(Producer, _, Source).
placed(Op, Device)        :- attr(Op, "device", Device).
moves(Op)                 :- copies_from(Op, Producer), placed(Op, Device), not placed(Producer, Device).

% Waiting for a Switch is not waiting for one of its sides, and waiting for a node that is fed would run it.
stands_apart(Op) :- switch_op(Op).
stands_apart(Op) :- kind(Op, "_SwitchN").
stands_apart(Op) :- recv_op(Op).
stands_apart(Op) :- dont_touch(Op).
delicate(Value)  :- stands_apart(Op), result(Op, _, Value).

awaited(Op)       :- op_after(_, Op).
awaited(Producer) :- awaited(Op), copies_from(Op, Producer).
anchor(Op)        :- awaited(Op), copying(Op, Source), delicate(Source).

% A control input kills an Identity, but it would not kill the Merge that reads it.
merged(Value)  :- merge_op(Op), operand(Op, _, Value).
merged(Source) :- into_merge(Op), copying(Op, Source).
into_merge(Op) :- merged(Value), result(Op, 0, Value).
anchor(Op)     :- into_merge(Op), op_after(Op, _).

% An op that is only waited for can go, unless it is there to fail or to steer.
relay_op(Op) :- passing(Op), not must_run(Op), not hub(Op).

must_run(Op) :- operand(Op, _, Value), delicate(Value).
must_run(Op) :- steering(Op).
must_run(Op) :- op_callee(Op, _).
must_run(Op) :- marked(Op), not kind(Op, "NoOp").
must_run(Op) :- kind(Op, "EnsureShape").

% When such an op or an Identity goes, each of its consumers waits for each of its inputs. One with several consumers
% stays if that would multiply the edges: if it has many inputs, or gets them from others that are going.
has_waits     :- op_after(_, _).
used(Value)   :- has_waits, outcast(Value).
used(Value)   :- computing(Op), operand(Op, _, Value).
computing(Op) :- has_waits, op(Op), not pure(Op).
computing(Op) :- used(Value), result(Op, _, Value).
passing(Op)   :- has_waits, pure(Op), not computing(Op).
passing(Op)   :- has_waits, copying(Op, _).

passed_on(Op, Value) :- passing(Op), result(Op, _, Value).
consumer(Op, Later)  :- passed_on(Op, Value), operand(Later, _, Value).
consumer(Op, Later)  :- passing(Op), op_after(Later, Op).
fork(Op, Count)      :- passing(Op), Count = #count { Later : consumer(Op, Later) }, Count > 1.
crowded(Op)          :- fork(Op, Count), op_width(Op, Width), Width > 1, Count + Width > 4, not lone_wait(Op).
lone_wait(Op)        :- copying(Op, _), op_width(Op, 2).

past_join(Later) :- consumer(Op, Later), op_width(Op, Width), Width > 1, not crowded(Op).
past_join(Later) :- consumer(Op, Later), past_join(Op), not crowded(Op).

hub(Op)    :- crowded(Op).
hub(Op)    :- fork(Op, _), past_join(Op).
anchor(Op) :- hub(Op).

% Strings do not commute under Add, and neither do NaNs and zeros under Maximum.
commutative_op(Op) :- kind(Op, ("AddV2"; "Mul"; "SquaredDifference"; "Equal"; "NotEqual"; "LogicalAnd"; "LogicalOr")).
commutative_op(Op) :- kind(Op, ("BitwiseAnd"; "BitwiseOr"; "BitwiseXor")).
commutative_op(Op) :- kind(Op, "Add"), not attr(Op, "T", "DT_STRING").
commutative_op(Op) :- kind(Op, "AddN"), attr(Op, "N", 2).

% Switch and Merge.
switch_op(Op)          :- kind(Op, ("Switch"; "RefSwitch")).
merge_op(Op)           :- kind(Op, ("Merge"; "RefMerge")).
enter_op(Op, Frame)    :- kind(Op, ("Enter"; "RefEnter")), attr(Op, "frame_name", Frame).
exit_op(Op)            :- kind(Op, ("Exit"; "RefExit")).
next_iteration_op(Op)  :- kind(Op, ("NextIteration"; "RefNextIteration")).
control_trigger_op(Op) :- kind(Op, "ControlTrigger").
recv_op(Op)            :- kind(Op, ("Recv"; "_Recv"; "_HostRecv")).

% The sides of a Switch with many are not modelled: each reader is alive on a condition of its own.
one_of_many(Value) :- kind(Op, "_SwitchN"), result(Op, _, Value).
recv_op(Op)        :- one_of_many(Value), operand(Op, _, Value).

steering(Op)       :- kind(Op, ("Switch"; "Merge"; "Enter"; "Exit"; "NextIteration"; "LoopCond"; "ControlTrigger")).
pure(Op)           :- steering(Op).
unsupported_op(Op) :- kind(Op, "LoopCond").

% XLA needs each variable of a loop to have nodes of its own.
invariant(Op)    :- kind(Op, "Enter"), attr(Op, "is_constant", true).
never_merged(Op) :- kind(Op, ("Enter"; "Exit"; "NextIteration"; "LoopCond")), not invariant(Op).

same_value(Op)        :- kind(Op, ("Identity"; "LoopCond"; "Snapshot"; "StopGradient")).
same_value(Op)        :- invariant(Op).
same_condition_op(Op) :- same_value(Op), not snapshot(Op), not dont_touch(Op).

truth(Op, Truth)                 :- attr(Op, "dtype", "DT_BOOL"), attr_item(Op, "value", 0, Truth).
constant_condition(Value, Truth) :- truth(Op, Truth), constant_op(Op), not dont_touch(Op), result(Op, 0, Value).

% Shapes, axes and the like, which XLA must know when it compiles.
static_operand(Op, Index)        :- static(Name, Index), kind(Op, Name).
static_operand(Op, Operands - 1) :- kind(Op, "ConcatV2"), op_arity(Op, Operands, _).

static((
    "BroadcastArgs"; "BroadcastGradientArgs"; "Concat"; "Conv2DBackpropInput"; "Conv3DBackpropInputV2";
    "DepthwiseConv2dNativeBackpropInput"; "AvgPoolGrad"; "Fill"; "Range"; "Split"; "StatelessRandomNormal";
    "StatelessRandomNormalV2"; "StatelessRandomUniform"; "StatelessRandomUniformV2"; "StridedSliceGrad"
), 0).
static((
    "All"; "Any"; "ArgMax"; "ArgMin"; "BatchToSpaceND"; "BroadcastArgs"; "BroadcastGradientArgs"; "BroadcastTo";
    "ConjugateTranspose"; "Conv2DBackpropFilter"; "Conv3DBackpropFilterV2"; "Cumprod"; "Cumsum";
    "DepthwiseConv2dNativeBackpropFilter"; "ExpandDims"; "Max"; "Mean"; "Min"; "MirrorPad"; "OneHot"; "Pad"; "PadV2";
    "Prod"; "Range"; "Reshape"; "ResizeBilinear"; "ResizeNearestNeighbor"; "ReverseV2"; "Slice"; "SpaceToBatchND";
    "SplitV"; "StridedSlice"; "StridedSliceGrad"; "Sum"; "Tile"; "TopKV2"; "Transpose"
), 1).
static((
    "BatchToSpaceND"; "GatherV2"; "LinSpace"; "Range"; "ScatterNd"; "Slice"; "SpaceToBatchND"; "SplitV"; "StridedSlice";
    "StridedSliceGrad"; "UnsortedSegmentMax"; "UnsortedSegmentMin"; "UnsortedSegmentProd"; "UnsortedSegmentSum"
), 2).
static(("StridedSlice"; "StridedSliceGrad"), 3).

aliasing_kind(
    "Bitcast"; "BroadcastTo"; "Cast"; "EnsureShape"; "Enter"; "Exit"; "ExpandDims"; "Identity"; "IdentityN";
    "InplaceAdd"; "InplaceSub"; "InplaceUpdate"; "Merge"; "NextIteration"; "PreventGradient"; "Reshape"; "Slice";
    "Split"; "SplitV"; "Squeeze"; "StopGradient"; "StridedSlice"; "Switch"; "Transpose"; "Unpack"
).

% Ops that are not pure, but give no refs.
value_kind(
    "Case"; "CheckNumerics"; "If"; "IsVariableInitialized"; "IteratorGetNext"; "LookupTableFindV2"; "Multinomial";
    "PartitionedCall"; "RandomShuffle"; "RandomStandardNormal"; "RandomUniform"; "RandomUniformInt"; "ReadVariableOp";
    "ResourceGather"; "ResourceGatherNd"; "RestoreV2"; "StackPopV2"; "StackPushV2"; "StackV2";
    "StatefulPartitionedCall"; "StatelessCase"; "StatelessIf"; "StatelessWhile"; "TensorArrayConcatV3";
    "TensorArrayGatherV3"; "TensorArrayGradV3"; "TensorArrayReadV3"; "TensorArrayScatterV3"; "TensorArraySizeV3";
    "TensorArraySplitV3"; "TensorArrayV3"; "TensorArrayWriteV3"; "TruncatedNormal"; "VarHandleOp";
    "VarIsInitializedOp"; "VariableShape"; "While"
).

pure_kind(
    "Abs"; "Acos"; "Acosh"; "Add"; "AddN"; "AddV2"; "AdjustContrastv2"; "AdjustHue"; "AdjustSaturation"; "All";
    "Angle"; "Any"; "ApproximateEqual"; "ArgMax"; "ArgMin"; "AsString"; "Asin"; "Asinh"; "Atan"; "Atan2"; "Atanh";
    "AvgPool"; "AvgPool3D"; "AvgPool3DGrad"; "AvgPoolGrad"; "BatchMatMul"; "BatchMatMulV2"; "BatchMatMulV3";
    "BatchNormWithGlobalNormalization"; "BatchToSpace"; "BatchToSpaceND"; "BesselI0e"; "BesselI1e"; "Betainc";
    "BiasAdd"; "BiasAddGrad"; "BiasAddV1"; "Bincount"; "Bitcast"; "BitwiseAnd"; "BitwiseOr"; "BitwiseXor";
    "BlockLSTM"; "BlockLSTMV2"; "BroadcastArgs"; "BroadcastGradientArgs"; "BroadcastTo"; "Bucketize"; "Cast";
    "Ceil"; "Cholesky"; "ClipByValue"; "Complex"; "ComplexAbs"; "Concat"; "ConcatOffset"; "ConcatV2"; "Conj";
    "ConjugateTranspose"; "Const"; "Conv"; "Conv2D"; "Conv2DBackpropFilter"; "Conv2DBackpropInput"; "Conv3D";
    "Conv3DBackpropFilterV2"; "Conv3DBackpropInputV2"; "Cos"; "Cosh"; "CropAndResize"; "Cross"; "Cumprod"; "Cumsum";
    "CumulativeLogsumexp"; "DataFormatDimMap"; "DataFormatVecPermute"; "DecodeBase64"; "DecodeBmp"; "DecodeGif";
    "DecodeImage"; "DecodeJpeg"; "DecodePng"; "DecodeRaw"; "DenseBincount"; "DepthToSpace"; "DepthwiseConv2dNative";
    "DepthwiseConv2dNativeBackpropFilter"; "DepthwiseConv2dNativeBackpropInput"; "Dequantize"; "Diag"; "DiagPart";
    "Digamma"; "Dilation2D"; "Div"; "DivNoNan"; "DynamicPartition"; "DynamicStitch"; "Einsum"; "Elu"; "EluGrad";
    "EmptyTensorList"; "EncodeBase64"; "EnsureShape"; "Equal"; "Erf"; "Erfc"; "Erfinv"; "EuclideanNorm"; "Exp";
    "ExpandDims"; "Expm1"; "ExtractImagePatches"; "FFT"; "FFT2D"; "FFT3D"; "FakeQuantWithMinMaxArgs";
    "FakeQuantWithMinMaxVars"; "FakeQuantWithMinMaxVarsPerChannel"; "Fill"; "Floor"; "FloorDiv"; "FloorMod";
    "FusedBatchNorm"; "FusedBatchNormGrad"; "FusedBatchNormGradV2"; "FusedBatchNormGradV3"; "FusedBatchNormV2";
    "FusedBatchNormV3"; "GRUBlockCell"; "Gather"; "GatherNd"; "GatherV2"; "Greater"; "GreaterEqual"; "HSVToRGB";
    "HostConst"; "IFFT"; "IFFT2D"; "IFFT3D"; "IRFFT"; "IRFFT2D"; "IRFFT3D"; "Identity"; "IdentityN"; "Igamma";
    "Igammac"; "Imag"; "InTopK"; "InTopKV2"; "Inv"; "Invert"; "InvertPermutation"; "IsFinite"; "IsInf"; "IsNan";
    "L2Loss"; "LRN"; "LRNGrad"; "LSTMBlockCell"; "LeakyRelu"; "LeakyReluGrad"; "LeftShift"; "Less"; "LessEqual";
    "Lgamma"; "LinSpace"; "ListDiff"; "Log"; "Log1p"; "LogMatrixDeterminant"; "LogSoftmax"; "LogicalAnd";
    "LogicalNot"; "LogicalOr"; "LowerBound"; "Lu"; "MatMul"; "MatrixBandPart"; "MatrixDeterminant"; "MatrixDiag";
    "MatrixDiagPart"; "MatrixDiagPartV2"; "MatrixDiagPartV3"; "MatrixDiagV2"; "MatrixDiagV3"; "MatrixInverse";
    "MatrixSetDiag"; "MatrixSetDiagV2"; "MatrixSetDiagV3"; "MatrixSolve"; "MatrixTriangularSolve"; "Max"; "MaxPool";
    "MaxPool3D"; "MaxPool3DGrad"; "MaxPoolGrad"; "MaxPoolGradV2"; "MaxPoolV2"; "MaxPoolWithArgmax"; "Maximum";
    "Mean"; "Min"; "Minimum"; "MirrorPad"; "MirrorPadGrad"; "Mod"; "Mul"; "MulNoNan"; "Ndtri"; "Neg"; "NextAfter";
    "NoOp"; "NonMaxSuppression"; "NonMaxSuppressionV2"; "NonMaxSuppressionV3"; "NonMaxSuppressionV4";
    "NonMaxSuppressionV5"; "NotEqual"; "OneHot"; "OnesLike"; "OptionalFromValue"; "OptionalGetValue";
    "OptionalHasValue"; "OptionalNone"; "Pack"; "Pad"; "PadV2"; "Polygamma"; "PopulationCount"; "Pow";
    "PreventGradient"; "Prod"; "Qr"; "QuantizeAndDequantizeV2"; "QuantizeAndDequantizeV3";
    "QuantizeAndDequantizeV4"; "QuantizeV2"; "RFFT"; "RFFT2D"; "RFFT3D"; "RGBToHSV"; "RaggedRange";
    "RaggedTensorToTensor"; "Range"; "Rank"; "Real"; "RealDiv"; "Reciprocal"; "ReciprocalGrad"; "ReduceJoin";
    "RegexFullMatch"; "RegexReplace"; "Relu"; "Relu6"; "Relu6Grad"; "ReluGrad"; "Reshape"; "ResizeArea";
    "ResizeBicubic"; "ResizeBilinear"; "ResizeBilinearGrad"; "ResizeNearestNeighbor"; "ResizeNearestNeighborGrad";
    "Reverse"; "ReverseSequence"; "ReverseV2"; "RightShift"; "Rint"; "Roll"; "Round"; "Rsqrt"; "RsqrtGrad";
    "ScatterNd"; "SegmentMax"; "SegmentMean"; "SegmentMin"; "SegmentProd"; "SegmentSum"; "Select"; "SelectV2";
    "SelfAdjointEigV2"; "Selu"; "SeluGrad"; "Shape"; "ShapeN"; "ShardedFilename"; "Sigmoid"; "SigmoidGrad"; "Sign";
    "Sin"; "Sinh"; "Size"; "Slice"; "Snapshot"; "Softmax"; "SoftmaxCrossEntropyWithLogits"; "Softplus";
    "SoftplusGrad"; "Softsign"; "SoftsignGrad"; "SpaceToBatch"; "SpaceToBatchND"; "SpaceToDepth";
    "SparseFillEmptyRows"; "SparseMatMul"; "SparseReorder"; "SparseReshape"; "SparseSegmentMean";
    "SparseSegmentSqrtN"; "SparseSegmentSum"; "SparseSoftmaxCrossEntropyWithLogits"; "SparseTensorDenseAdd";
    "SparseTensorDenseMatMul"; "SparseToDense"; "Split"; "SplitV"; "Sqrt"; "SqrtGrad"; "Square";
    "SquaredDifference"; "Squeeze"; "StatelessMultinomial"; "StatelessRandomGetKeyCounter"; "StatelessRandomNormal";
    "StatelessRandomNormalV2"; "StatelessRandomUniform"; "StatelessRandomUniformInt"; "StatelessRandomUniformIntV2";
    "StatelessRandomUniformV2"; "StatelessTruncatedNormal"; "StatelessTruncatedNormalV2"; "StaticRegexFullMatch";
    "StaticRegexReplace"; "StopGradient"; "StridedSlice"; "StridedSliceGrad"; "StringFormat"; "StringJoin";
    "StringLength"; "StringLower"; "StringSplit"; "StringSplitV2"; "StringStrip"; "StringToHashBucket";
    "StringToHashBucketFast"; "StringToHashBucketStrong"; "StringToNumber"; "StringUpper"; "Sub"; "Substr"; "Sum";
    "Svd"; "Tan"; "Tanh"; "TanhGrad"; "TensorListConcat"; "TensorListConcatV2"; "TensorListElementShape";
    "TensorListFromTensor"; "TensorListGather"; "TensorListGetItem"; "TensorListLength"; "TensorListPopBack";
    "TensorListPushBack"; "TensorListReserve"; "TensorListResize"; "TensorListScatterIntoExistingList";
    "TensorListScatterV2"; "TensorListSetItem"; "TensorListSplit"; "TensorListStack"; "TensorScatterAdd";
    "TensorScatterMax"; "TensorScatterMin"; "TensorScatterSub"; "TensorScatterUpdate"; "TensorStridedSliceUpdate";
    "Tile"; "ToBool"; "TopK"; "TopKV2"; "Transpose"; "TruncateDiv"; "TruncateMod"; "Unique"; "UniqueV2";
    "UniqueWithCounts"; "UniqueWithCountsV2"; "Unpack"; "UnravelIndex"; "UnsortedSegmentMax"; "UnsortedSegmentMin";
    "UnsortedSegmentProd"; "UnsortedSegmentSum"; "UpperBound"; "Where"; "Xdivy"; "Xlog1py"; "Xlogy"; "ZerosLike";
    "Zeta"
).
