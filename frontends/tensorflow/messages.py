"""The fields of TensorFlow's protobuf messages, as far as a GraphDef or a SavedModel reaches.

A field is `NUMBER NAME TYPE`. `T*` repeats, `K>V` is a map, `T|` belongs to the message's one `oneof`, and `T?`
records whether it was set. Only text files need all of these: a binary file keeps fields that are not listed.
"""

MESSAGES = """
GraphDef: 1 node NodeDef*, 2 library FunctionDefLibrary, 3 version int32, 4 versions VersionDef,
    5 debug_info GraphDebugInfo
VersionDef: 1 producer int32, 2 min_consumer int32, 3 bad_consumers int32*
NodeDef: 1 name string, 2 op string, 3 input string*, 4 device string, 5 attr string>AttrValue,
    6 experimental_debug_info NodeDebugInfo, 7 experimental_type FullTypeDef
NodeDebugInfo: 1 original_node_names string*, 2 original_func_names string*
FullTypeDef: 1 type_id FullTypeId, 2 args FullTypeDef*, 3 s string|, 4 i int64|

NamedAttr: 1 key string, 2 value AttrValue
AttrValue: 1 list AttrList|, 2 s bytes|, 3 i int64|, 4 f float|, 5 b bool|, 6 type DataType|, 7 shape Shape|,
    8 tensor Tensor|, 9 placeholder string|, 10 func NameAttrList|
AttrList: 2 s bytes*, 3 i int64*, 4 f float*, 5 b bool*, 6 type DataType*, 7 shape Shape*, 8 tensor Tensor*,
    9 func NameAttrList*
NameAttrList: 1 name string, 2 attr string>AttrValue
Shape: 2 dim Dim*, 3 unknown_rank bool
Dim: 1 size int64, 2 name string
Tensor: 1 dtype DataType, 2 tensor_shape Shape, 3 version_number int32, 4 tensor_content bytes, 5 float_val float*,
    6 double_val double*, 7 int_val int32*, 8 string_val bytes*, 9 scomplex_val float*, 10 int64_val int64*,
    11 bool_val bool*, 12 dcomplex_val double*, 13 half_val int32*, 14 resource_handle_val ResourceHandle*,
    15 variant_val VariantTensorData*, 16 uint32_val uint32*, 17 uint64_val uint64*, 18 float8_val bytes
ResourceHandle: 1 device string, 2 container string, 3 name string, 4 hash_code uint64, 5 maybe_type_name string,
    6 dtypes_and_shapes DtypeAndShape*
DtypeAndShape: 1 dtype DataType, 2 shape Shape
VariantTensorData: 1 type_name string, 2 metadata bytes, 3 tensors Tensor*

FunctionDefLibrary: 1 function FunctionDef*, 2 gradient GradientDef*, 3 registered_gradients RegisteredGradient*
FunctionDef: 1 signature OpDef, 3 node_def NodeDef*, 4 ret string>string, 5 attr string>AttrValue,
    6 control_ret string>string, 7 arg_attr uint32>ArgAttrs, 8 resource_arg_unique_id uint32>uint32
ArgAttrs: 1 attr string>AttrValue
GradientDef: 1 function_name string, 2 gradient_func string
RegisteredGradient: 1 gradient_func string, 2 registered_op_type string
OpList: 1 op OpDef*
OpDef: 1 name string, 2 input_arg ArgDef*, 3 output_arg ArgDef*, 4 attr AttrDef*, 5 summary string,
    6 description string, 8 deprecation OpDeprecation, 16 is_aggregate bool, 17 is_stateful bool,
    18 is_commutative bool, 19 allows_uninitialized_input bool, 20 control_output string*,
    21 is_distributed_communication bool
ArgDef: 1 name string, 2 description string, 3 type DataType, 4 type_attr string, 5 number_attr string,
    6 type_list_attr string, 7 handle_data DtypeAndShape*, 16 is_ref bool, 17 experimental_full_type FullTypeDef
AttrDef: 1 name string, 2 type string, 3 default_value AttrValue, 4 description string, 5 has_minimum bool,
    6 minimum int64, 7 allowed_values AttrValue
OpDeprecation: 1 version int32, 2 explanation string

GraphDebugInfo: 1 files string*, 2 traces string>StackTrace, 4 frames_by_id fixed64>FileLineCol,
    5 name_to_trace_id string>fixed64, 6 traces_by_id fixed64>StackTrace
StackTrace: 1 file_line_cols FileLineCol*, 2 frame_id fixed64*
FileLineCol: 1 file_index int32?, 2 line int32?, 3 col int32?, 4 func string?, 5 code string?

SavedModel: 1 saved_model_schema_version int64, 2 meta_graphs MetaGraphDef*
MetaGraphDef: 1 meta_info_def MetaInfoDef, 2 graph_def GraphDef, 3 saver_def SaverDef,
    4 collection_def string>CollectionDef, 5 signature_def string>SignatureDef, 6 asset_file_def AssetFileDef*,
    7 object_graph_def SavedObjectGraph
MetaInfoDef: 1 meta_graph_version string, 2 stripped_op_list OpList, 3 any_info Any, 4 tags string*,
    5 tensorflow_version string, 6 tensorflow_git_version string, 7 stripped_default_attrs bool,
    8 function_aliases string>string
SaverDef: 1 filename_tensor_name string, 2 save_tensor_name string, 3 restore_op_name string, 4 max_to_keep int32,
    5 sharded bool, 6 keep_checkpoint_every_n_hours float, 7 version CheckpointFormat
CollectionDef: 1 node_list NodeList|, 2 bytes_list BytesList|, 3 int64_list Int64List|, 4 float_list FloatList|,
    5 any_list AnyList|
NodeList: 1 value string*
BytesList: 1 value bytes*
Int64List: 1 value int64*
FloatList: 1 value float*
AnyList: 1 value Any*
SignatureDef: 1 inputs string>TensorInfo, 2 outputs string>TensorInfo, 3 method_name string, 4 defaults string>Tensor
TensorInfo: 2 dtype DataType, 3 tensor_shape Shape, 1 name string|, 4 coo_sparse CooSparse|,
    5 composite_tensor CompositeTensor|
CooSparse: 1 values_tensor_name string, 2 indices_tensor_name string, 3 dense_shape_tensor_name string
CompositeTensor: 1 type_spec TypeSpec, 2 components TensorInfo*
AssetFileDef: 1 tensor_info TensorInfo, 2 filename string

SavedObjectGraph: 1 nodes SavedObject*, 2 concrete_functions string>SavedConcreteFunction
SavedObject: 1 children ObjectReference*, 3 slot_variables SlotVariableReference*, 4 user_object SavedUserObject|,
    5 asset SavedAsset|, 6 function SavedFunction|, 7 variable SavedVariable|,
    8 bare_concrete_function SavedBareConcreteFunction|, 9 constant SavedConstant|, 10 resource SavedResource|,
    12 captured_tensor CapturedTensor|, 11 saveable_objects string>SaveableObject, 13 registered_name string,
    14 serialized_user_proto Any, 15 dependencies ObjectReference*, 16 registered_saver string
ObjectReference: 1 node_id int32, 2 local_name string
SlotVariableReference: 1 original_variable_node_id int32, 2 slot_name string, 3 slot_variable_node_id int32
SavedUserObject: 1 identifier string, 2 version VersionDef, 3 metadata string
SavedAsset: 1 asset_file_def_index int32
SavedFunction: 1 concrete_functions string*, 2 function_spec FunctionSpec
SavedVariable: 1 dtype DataType, 2 shape Shape, 3 trainable bool, 4 synchronization Synchronization,
    5 aggregation Aggregation, 6 name string, 7 device string,
    8 experimental_distributed_variable_components SavedVariable*
SavedBareConcreteFunction: 1 concrete_function_name string, 2 argument_keywords string*,
    3 allowed_positional_arguments int64, 4 function_spec FunctionSpec
SavedConstant: 1 operation string
SavedResource: 1 device string
CapturedTensor: 1 name string, 2 concrete_function string
SaveableObject: 2 save_function int32, 3 restore_function int32
SavedConcreteFunction: 2 bound_inputs int32*, 3 canonicalized_input_signature StructuredValue,
    4 output_signature StructuredValue
FunctionSpec: 1 fullargspec StructuredValue, 2 is_method bool, 5 input_signature StructuredValue,
    6 jit_compile JitCompile

StructuredValue: 1 none_value NoneValue|, 11 float64_value double|, 12 int64_value sint64|, 13 string_value string|,
    14 bool_value bool|, 31 tensor_shape_value Shape|, 32 tensor_dtype_value DataType|,
    33 tensor_spec_value TensorSpec|, 34 type_spec_value TypeSpec|, 35 bounded_tensor_spec_value BoundedTensorSpec|,
    51 list_value Values|, 52 tuple_value Values|, 53 dict_value DictValue|, 54 named_tuple_value NamedTupleValue|,
    55 tensor_value Tensor|, 56 numpy_value Tensor|
NoneValue:
Values: 1 values StructuredValue*
DictValue: 1 fields string>StructuredValue
NamedTupleValue: 1 name string, 2 values PairValue*
PairValue: 1 key string, 2 value StructuredValue
TensorSpec: 1 name string, 2 shape Shape, 3 dtype DataType
BoundedTensorSpec: 1 name string, 2 shape Shape, 3 dtype DataType, 4 minimum Tensor, 5 maximum Tensor
TypeSpec: 1 type_spec_class TypeSpecClass, 2 type_state StructuredValue, 3 type_spec_class_name string,
    4 num_flat_components int32
"""


def _numbered(prefix: str, names: str) -> dict[str, int]:
    """As in C, a name has the number after the last one, unless it gives its own."""
    numbers, number = {}, -1
    for name, _, own in (word.partition("=") for word in names.split()):
        numbers[prefix + name] = number = int(own) if own else number + 1
    return numbers


_DTYPES = _numbered(
    "DT_",
    """INVALID FLOAT DOUBLE INT32 UINT8 INT16 INT8 STRING COMPLEX64 INT64 BOOL QINT8 QUINT8 QINT32 BFLOAT16 QINT16
    QUINT16 UINT16 COMPLEX128 HALF RESOURCE VARIANT UINT32 UINT64 FLOAT8_E5M2 FLOAT8_E4M3FN FLOAT8_E4M3FNUZ
    FLOAT8_E4M3B11FNUZ FLOAT8_E5M2FNUZ INT4 UINT4 INT2 UINT2 FLOAT4_E2M1FN""",
)

ENUMS = {
    "DataType": _DTYPES | {f"{name}_REF": number + 100 for name, number in _DTYPES.items() if number},
    "FullTypeId": _numbered(
        "TFT_",
        """UNSET VAR ANY PRODUCT NAMED FOR_EACH=20 CALLABLE=100 BOOL=200 UINT8 UINT16 UINT32 UINT64 INT8 INT16 INT32
        INT64 HALF FLOAT DOUBLE COMPLEX64 COMPLEX128 STRING BFLOAT16 TENSOR=1000 ARRAY OPTIONAL LITERAL ENCODED
        SHAPE_TENSOR DATASET=10102 RAGGED ITERATOR MUTEX_LOCK=10202 LEGACY_VARIANT""",
    ),
    "CheckpointFormat": _numbered("", "LEGACY V1 V2"),
    "Synchronization": _numbered("VARIABLE_SYNCHRONIZATION_", "AUTO NONE ON_WRITE ON_READ"),
    "Aggregation": _numbered("VARIABLE_AGGREGATION_", "NONE SUM MEAN ONLY_FIRST_REPLICA"),
    "JitCompile": _numbered("", "DEFAULT ON OFF"),
    "TypeSpecClass": _numbered(
        "",
        """UNKNOWN SPARSE_TENSOR_SPEC INDEXED_SLICES_SPEC RAGGED_TENSOR_SPEC TENSOR_ARRAY_SPEC DATA_DATASET_SPEC
        DATA_ITERATOR_SPEC OPTIONAL_SPEC PER_REPLICA_SPEC VARIABLE_SPEC ROW_PARTITION_SPEC REGISTERED_TYPE_SPEC=12
        EXTENSION_TYPE_SPEC""",
    ),
}
