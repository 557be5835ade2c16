% ONNX. A standard op's kind is its type; any other has its domain in front, as in "com.example::Gelu".
% An initializer is an op of kind "Initializer", unless it is the default of an input.

#include "common/anchoring.lp".

identity_op(Op) :- kind(Op, "Identity").

pure(Op)        :- kind(Op, "Initializer").
keeps_names(Op) :- kind(Op, "Initializer").
constant_op(Op) :- kind(Op, ("Constant"; "Initializer")).

% A call of a local function is as pure as the function's body.
pure(Op)             :- op_callee(Op, _).
inherits_effects(Op) :- op_callee(Op, _).

% Random draws.
effectful(Op) :- kind(Op, ("Bernoulli"; "Multinomial"; "RandomNormal"; "RandomNormalLike")).
effectful(Op) :- kind(Op, ("RandomUniform"; "RandomUniformLike")).

% Dropout draws only when it is told to train, which older opsets leave to the runtime.
effectful(Op)  :- kind(Op, "Dropout"), operand(Op, 2, _).
reads_only(Op) :- kind(Op, "Dropout").

% A loop with no trip count is not known to end.
effectful(Op) :- kind(Op, "Loop"), not operand(Op, 0, _).

% Runtimes fuse each of these with its one reader. Merging two would cost both their quantised kernels.
reads_only(Op) :- kind(Op, ("DequantizeLinear"; "DequantizePacked")).

% Gradient names the values that it reads in attributes, where edits cannot follow them.
dont_touch(Op) :- kind(Gradient, "ai.onnx.preview.training::Gradient"), op_function(Gradient, Function),
                  op_function(Op, Function).

% A cluster becomes a function, which has no initializers, no attributes to refer to, and names of its own.
never_clustered(Op) :- kind(Op, "Initializer").
unsupported_op(Op)  :- attr(Op, "refers_to_attribute", true).
unsupported_op(Op)  :- dont_touch(Op).

pure_kind(
    "Abs"; "Acos"; "Acosh"; "Add"; "AffineGrid"; "And"; "ArgMax"; "ArgMin"; "Asin"; "Asinh"; "Atan"; "Atanh";
    "Attention"; "AveragePool"; "BatchNormalization"; "BitCast"; "BitShift"; "BitwiseAnd"; "BitwiseNot";
    "BitwiseOr"; "BitwiseXor"; "BlackmanWindow"; "Cast"; "CastLike"; "CausalConvWithState"; "Ceil"; "Celu";
    "CenterCropPad"; "Clip"; "Col2Im"; "Compress"; "Concat"; "ConcatFromSequence"; "Constant";
    "ConstantOfShape"; "Conv"; "ConvInteger"; "ConvTranspose"; "Cos"; "Cosh"; "CumProd"; "CumSum"; "DFT";
    "DeformConv"; "DepthToSpace"; "Det"; "Div"; "DynamicQuantizeLinear"; "Einsum"; "Elu"; "Equal"; "Erf";
    "Exp"; "Expand"; "Expm1"; "EyeLike"; "Flatten"; "Floor"; "GRU"; "Gather"; "GatherElements"; "GatherND";
    "GeGLU"; "Gelu"; "Gemm"; "GlobalAveragePool"; "GlobalLpPool"; "GlobalMaxPool"; "Greater";
    "GreaterOrEqual"; "GridSample"; "GroupNormalization"; "GroupedMatMul"; "HammingWindow"; "HannWindow";
    "HardSigmoid"; "HardSwish"; "Hardmax"; "Identity"; "If"; "ImageDecoder"; "InstanceNormalization"; "IsInf";
    "IsNaN"; "LRN"; "LSTM"; "LayerNormalization"; "LeakyRelu"; "Less"; "LessOrEqual"; "LinearAttention";
    "Log"; "Log1p"; "LogCumSumExp"; "LogSoftmax"; "Loop"; "LpNormalization"; "LpPool"; "MatMul";
    "MatMulInteger"; "Max"; "MaxPool"; "MaxRoiPool"; "MaxUnpool"; "Mean"; "MeanVarianceNormalization";
    "MelWeightMatrix"; "Min"; "Mish"; "Mod"; "Mul"; "Neg"; "NegativeLogLikelihoodLoss"; "NonMaxSuppression";
    "NonZero"; "Not"; "OneHot"; "Optional"; "OptionalGetElement"; "OptionalHasElement"; "Or"; "PRelu"; "Pack";
    "Pad"; "Pow"; "QLinearConv"; "QLinearMatMul"; "QuantizeLinear"; "RMSNormalization"; "RNN"; "Range";
    "Reciprocal"; "ReduceL1"; "ReduceL2"; "ReduceLogSum"; "ReduceLogSumExp"; "ReduceMax"; "ReduceMean";
    "ReduceMin"; "ReduceProd"; "ReduceSum"; "ReduceSumSquare"; "RegexFullMatch"; "Relu"; "Reshape"; "Resize";
    "ReverseSequence"; "RoiAlign"; "RotaryEmbedding"; "Round"; "STFT"; "Scan"; "Scatter"; "ScatterElements";
    "ScatterND"; "Selu"; "SequenceAt"; "SequenceConstruct"; "SequenceEmpty"; "SequenceErase";
    "SequenceInsert"; "SequenceLength"; "SequenceMap"; "Shape"; "Shrink"; "Sigmoid"; "Sign"; "Sin"; "Sinh";
    "Size"; "Slice"; "Softmax"; "SoftmaxCrossEntropyLoss"; "Softplus"; "Softsign"; "SpaceToDepth"; "Split";
    "SplitToSequence"; "Sqrt"; "Squeeze"; "StringConcat"; "StringNormalizer"; "StringSplit"; "Sub"; "Sum";
    "SwiGLU"; "Swish"; "Tan"; "Tanh"; "TensorScatter"; "TfIdfVectorizer"; "ThresholdedRelu"; "Tile"; "TopK";
    "Transpose"; "Trilu"; "Unique"; "Unpack"; "Unsqueeze"; "Upsample"; "Where"; "Xor"
).

pure_kind(
    "ai.onnx.ml::ArrayFeatureExtractor"; "ai.onnx.ml::Binarizer"; "ai.onnx.ml::CastMap";
    "ai.onnx.ml::CategoryMapper"; "ai.onnx.ml::DictVectorizer"; "ai.onnx.ml::FeatureVectorizer";
    "ai.onnx.ml::Imputer"; "ai.onnx.ml::LabelEncoder"; "ai.onnx.ml::LinearClassifier";
    "ai.onnx.ml::LinearRegressor"; "ai.onnx.ml::Normalizer"; "ai.onnx.ml::OneHotEncoder";
    "ai.onnx.ml::SVMClassifier"; "ai.onnx.ml::SVMRegressor"; "ai.onnx.ml::Scaler"; "ai.onnx.ml::TreeEnsemble";
    "ai.onnx.ml::TreeEnsembleClassifier"; "ai.onnx.ml::TreeEnsembleRegressor"; "ai.onnx.ml::ZipMap"
).
