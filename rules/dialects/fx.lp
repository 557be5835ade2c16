% torch.fx. A kind is "aten.add.Tensor", "torch.add", "operator.add", "Tensor.add", "torch.nn.ReLU" or "get_attr".
% The attributes that start with "fx." report the op's schema. The tables at the end fill in what schemas leave out.

#include "common/anchoring.lp".
#include "common/numbering.lp".

tagged(Op, Tag) :- attr_item(Op, "fx.tags", _, Tag).
calls(Op, Name) :- kind(Op, Name).
calls(Op, Name) :- attr(Op, "fx.operator", Name).
is(Op, Sort)    :- calls(Op, Name), listed(Sort, Name).
is(Op, fresh)   :- kind(Op, "builtins.getattr"), attr(Op, "1", ("shape"; "dtype"; "device"; "ndim"; "layout")).
is(Op, view)    :- kind(Op, "builtins.getattr"), attr(Op, "1", ("T"; "mT"; "H"; "mH"; "data"; "real"; "imag"; "values"; "indices")).

% What is known. Any other op may write to all that it can reach, and change a mode such as autocast.
doubted(Op) :- tagged(Op, "opaque").
doubted(Op) :- listed_doubtful(Name), calls(Op, Name).
doubted(Op) :- tagged(Fetch, "subgraph"), result(Fetch, 0, Value), operand(Op, _, Value).
known(Op)   :- attr(Op, "fx.operator", _), not doubted(Op).
known(Op)   :- is(Op, _), not doubted(Op).
opaque(Op)  :- op(Op), not known(Op), not pure(Op).

pure(Op)        :- known(Op), not acts(Op).
effectful(Op)   :- acts(Op), not opaque(Op).
isolated_op(Op) :- block_owner(_, Op).

acts(Op) :- op_effect(Op, write).
acts(Op) :- is(Op, check).
acts(Op) :- kind(Op, "higher_order.while_loop").
acts(Op) :- writes(Op, _).
acts(Op) :- writes_state(Op).
acts(Op) :- draws(Op), not switched_off(Op).

% Randomness. A module in evaluation mode may be switched to training later, so it is never merged.
draws(Op)        :- tagged(Op, "random").
draws(Op)        :- is(Op, random).
switched_off(Op) :- attr(Op, ("train"; "training"; "use_input_stats"), false).
switched_off(Op) :- attr(Op, "dropout_p", (0; float("0.0"))).
modal(Op)        :- tagged(Op, "module"), is(Op, (random; statistics)).

% Writes.
in_place(Op) :- attr(Op, "inplace", Flag), Flag != false, Flag != null.
in_place(Op) :- attr_item(Op, "fx.arguments", _, "inplace").
renorms(Op)  :- is(Op, lookup), not attr(Op, "max_norm", null).

written_at(Op, Index) :- attr_item(Op, "fx.writes", _, Index).
written_at(Op, 0)     :- is(Op, assignment).
written_at(Op, 0)     :- in_place(Op).
written_at(Op, Index) :- renorms(Op), attr_item(Op, "fx.arguments", Index, "weight").
written_at(Op, Index) :- attr_item(Op, "fx.arguments", Index, Name), statistic(Name), not switched_off(Op), not is(Op, frozen).
writes(Op, Value)     :- written_at(Op, Index), operand(Op, Index, Value).
writes_state(Op)      :- tagged(Op, "module"), renorms(Op).
writes_state(Op)      :- tagged(Op, "module"), is(Op, statistics), not switched_off(Op).

% Aliases. A composite op may return an operand whatever its schema says, and `+` and `*` also join lists.
aliased_at(Op, Index) :- attr_item(Op, "fx.aliases", _, Index).
aliased_at(Op, 0)     :- is(Op, (view; assignment)).
aliased_at(Op, 0)     :- in_place(Op).
aliases(Op, Source)   :- aliased_at(Op, Index), operand(Op, Index, Source).
aliases(Op, Source)   :- aliases_any(Op), operand(Op, _, Source).

aliases_any(Op) :- tagged(Op, "composite"), not is(Op, view), not is(Op, fresh), not attr(Op, "fx.aliases", _).
aliases_any(Op) :- is(Op, mixing).
aliases_any(Op) :- op(Op), not known(Op).
aliases_any(Op) :- is(Op, joining), result(Op, 0, Value), maybe_list(Value), not value_rank(Value, _).

maybe_list(Value) :- tagged(Op, "several"), result(Op, 0, Value).
maybe_list(Value) :- is(Op, mixing), result(Op, 0, Value).
maybe_list(Value) :- attr_item(Op, "fx.spelling", _, ("tuple"; "immutable_list"; "slice")), is(Op, joining), result(Op, 0, Value).
maybe_list(Value) :- kind(Op, ("operator.getitem"; "operator.setitem")), operand(Op, 0, Value).
maybe_list(Value) :- takes_lists(Op), operand(Op, _, Value).
maybe_list(Value) :- maybe_list(Source), joined(Source, Value).
maybe_list(Source) :- maybe_list(Value), joined(Source, Value).
takes_lists(Op)       :- op(Op), not known(Op).
takes_lists(Op)       :- written_at(Op, _), attr(Op, "fx.operator", _), tagged(Op, ("void"; "several")).
joined(Source, Value) :- is(Op, joining), operand(Op, _, Source), result(Op, 0, Value).

% Storage. Each value leads back to the one that allocated it. Inputs and state may alias each other, so they
% count as one shared storage, and so does all that cannot be traced to a single root.
parent(Op, First)      :- aliases(Op, _), First = #min { Source : aliases(Op, Source) }.
view_of(Source, Value) :- parent(Op, Source), result(Op, 0, Value).

root(Value, Value) :- incast(Value).
root(Value, Value) :- block_argument(_, _, Value).
root(Value, Value) :- result(Op, 0, Value), not aliases(Op, _).
root(Value, Root)  :- root(Source, Root), view_of(Source, Value).

tangles(Op) :- aliases(Op, Source), not parent(Op, Source).
tangles(Op) :- op(Op), not known(Op).
tangles(Op) :- block_owner(_, Op).
tangles(Op) :- kind(Op, "get_attr").
tangles(Op) :- is(Op, rebinding).
tangles(Op) :- kind(Op, "operator.setitem"), operand(Op, 0, Value), not value_rank(Value, _).

exposed(Value) :- incast(Value).
exposed(Value) :- block_argument(_, _, Value).
exposed(Value) :- tangles(Op), operand(Op, _, Value).
exposed(Value) :- tangles(Op), result(Op, 0, Value).
shared(Root)   :- exposed(Value), root(Value, Root).

changed_root(Root) :- writes(_, Value), root(Value, Root).
changed_root(Root) :- shared_changes, shared(Root).
shared_changes     :- changed_root(Root), shared(Root).
shared_changes     :- writes_state(_).
shared_changes     :- opaque(_).

%! mutable_value(Value: value): Some op may write to its storage.
mutable_value(Value) :- root(Value, Root), changed_root(Root).

% An op whose result is written to has no equal. One that can see a write, or a change of mode, equals only
% those that come after the same one.
disturbs(Op, (memory; modes)) :- opaque(Op).
disturbs(Op, memory)          :- writes(Op, _).
disturbs(Op, memory)          :- writes_state(Op).
disturbs(Owner, What)         :- disturbs(Op, What), op_owner(Op, Owner).
changes_modes(Block)          :- disturbs(Op, modes), op_block(Op, Block).

sees(Op, memory) :- mutable_value(Value), operand(Op, _, Value).
sees(Op, memory) :- shared_changes, tagged(Op, "module").
watches(Op, memory) :- sees(Op, memory).
watches(Op, modes)  :- changes_modes(Block), op_block(Op, Block), not sees(Op, memory).

unique(Op) :- mutable_value(Value), result(Op, 0, Value).
unique(Op) :- modal(Op).
reads_only(Op) :- unique(Op), pure(Op).
reads_only(Op) :- watches(Op, _), pure(Op).

latest(What, Block, 0, start)        :- watches(Op, What), op_block(Op, Block).
latest(What, Block, Index + 1, Op)   :- disturbs(Op, What), op_position(Op, Block, Index).
latest(What, Block, Index + 1, Last) :- latest_at(Op, What, Last), op_position(Op, Block, Index), not disturbs(Op, What).
latest_at(Op, What, Last)            :- latest(What, Block, Index, Last), op_position(Op, Block, Index).

repeats_within(Op, Last) :- latest_at(Op, What, Last), watches(Op, What), pure(Op), not unique(Op), not block_owner(_, Op).

% Outputs keep separate storage: of equal ops that reach an output, only the first may merge, and no view of any.
escapes(Value)  :- outcast(Value).
escapes(Value)  :- block_yield(_, _, Value).
escapes(Source) :- escaping(Op), aliases(Op, Source).
escaping(Op)    :- escapes(Value), result(Op, 0, Value).

escaping_in(Op, Block)         :- escaping(Op), op_block(Op, Block).
escaping_as(Class, Block, Op)  :- escaping_in(Op, Block), op_class(Op, Class).
first_out(Class, Block, First) :- escaping_as(Class, Block, _), First = #min { Op : escaping_as(Class, Block, Op) }.
rival(Op, First)               :- escaping_as(Class, Block, Op), first_out(Class, Block, First), Op != First.

kept_apart(Op)   :- rival(Op, _).
kept_apart(Op)   :- contested(Source), aliases(Op, Source), escaping(Op).
contested(Value) :- rival(_, First), result(First, 0, Value).
contested(Value) :- kept_apart(Op), result(Op, 0, Value).
never_merged(Op) :- kept_apart(Op).

% Identities return the very tensor or a plain alias of it.
forwards_operand(Op) :- kind(Op, ("aten.alias.default"; "torch.nn.Identity")).
forwards_operand(Op) :- calls(Op, ("aten.dropout"; "torch.nn.functional.dropout")), switched_off(Op).
identity_op(Op)      :- forwards_operand(Op), pure(Op), not unique(Op), not attr(Op, "fx.spelling", _).
constant_op(Op)      :- kind(Op, "get_attr").

% Clusters. State is passed in, and a `getitem` stays with the op whose tuple it unpacks.
never_clustered(Op) :- kind(Op, "get_attr").
unpacks(Op, Tuple)  :- kind(Op, "operator.getitem"), op_arity(Op, 1, 1), operand(Op, 0, Tuple).
inseparable(Producer, Op) :- unpacks(Op, Tuple), result(Producer, 0, Tuple), tagged(Producer, "several").

% torch.export would drop a subgraph's effects if nothing read its results, and passes it only tensors and integers.
from_export :- block_attr(_, "exported", true).
unpassable(Value)   :- from_export, value_type(Value, Type), not value_rank(Value, _), Type != "SymInt", Type != "tuple".
never_clustered(Op) :- from_export, writing_op(Op).
never_clustered(Op) :- from_export, attr_item(Op, "fx.inside", _, _).
never_clustered(Op) :- from_export, attr(Op, "fx.symbols", _).
never_clustered(Op) :- unpassable(Value), operand(Op, _, Value).
never_clustered(Op) :- unpassable(Value), result(Op, _, Value).

% The arguments that normalisations and observers update, though their schemas do not say so.
statistic("running_mean"; "running_var"; "running_min"; "running_max").
listed(frozen, ("aten._native_batch_norm_legit_no_training"; "aten._native_batch_norm_legit_functional";
    "aten._batch_norm_no_update"; "aten._batch_norm_with_update_functional")).

% These look at which tensor an operand is, or at autograd's records or a file.
listed_doubtful("aten.is_set_to"; "aten._version"; "aten.is_leaf"; "aten.output_nr"; "aten.retains_grad"; "aten._backward";
    "aten._has_same_storage_numel"; "aten.from_file"; "aten.fused_moving_avg_obs_fake_quant"; "Tensor.resize").

listed(check, ("torch._assert"; "torch._check"; "torch.export._unlift.GuardsFn"; "aten._functional_assert_async";
    "aten._functional_assert_scalar"; "aten._functional_sym_constrain_range"; "aten._functional_sym_constrain_range_for_size")).
listed(rebinding, ("aten.set_"; "aten.set_data"; "aten.set")).
listed(joining, ("operator.add"; "operator.mul"; "operator.iadd"; "operator.imul")).
listed(lookup, ("torch.nn.Embedding"; "torch.nn.functional.embedding")).

% They write to their first operand.
listed(assignment, ("operator.setitem"; "operator.iadd"; "operator.isub"; "operator.imul"; "operator.itruediv";
    "operator.ifloordiv"; "operator.imod"; "operator.ipow"; "operator.imatmul"; "operator.iand"; "operator.ior";
    "operator.ixor"; "operator.ilshift"; "operator.irshift")).

% They draw numbers in training.
listed(random, ("torch.nn.Dropout"; "torch.nn.Dropout1d"; "torch.nn.Dropout2d"; "torch.nn.Dropout3d";
    "torch.nn.AlphaDropout"; "torch.nn.FeatureAlphaDropout"; "torch.nn.RReLU"; "torch.nn.functional.dropout";
    "torch.nn.functional.dropout1d"; "torch.nn.functional.dropout2d"; "torch.nn.functional.dropout3d";
    "torch.nn.functional.alpha_dropout"; "torch.nn.functional.feature_alpha_dropout"; "torch.nn.functional.rrelu")).
listed(view, Name) :- listed(random, Name).

% They update their buffers in training.
listed(statistics, ("torch.nn.BatchNorm1d"; "torch.nn.BatchNorm2d"; "torch.nn.BatchNorm3d"; "torch.nn.InstanceNorm1d";
    "torch.nn.InstanceNorm2d"; "torch.nn.InstanceNorm3d")).

% They may return their first operand, or a view of it.
listed(view, ("operator.getitem"; "operator.pos"; "torch.split"; "Tensor.float"; "Tensor.double"; "Tensor.half";
    "Tensor.bfloat16"; "Tensor.long"; "Tensor.int"; "Tensor.bool"; "Tensor.type"; "Tensor.cpu"; "aten._unsafe_view";
    "aten.unsafe_split"; "aten.unsafe_split_with_sizes"; "aten.lift"; "aten.dequantize"; "aten.type_as";
    "torch.nn.Identity"; "torch.nn.Flatten"; "torch.nn.Unflatten")).

% They may return any operand.
listed(mixing, ("higher_order.cond"; "higher_order.while_loop"; "higher_order.map_impl"; "higher_order.scan";
    "higher_order.wrap"; "higher_order.wrap_with_autocast"; "higher_order.wrap_with_set_grad_enabled"; "torch.einsum";
    "torch.broadcast_tensors"; "torch.meshgrid"; "torch.sym_ite"; "get_attr")).

% They return new storage, or a number.
listed(fresh, ("aten.adaptive_avg_pool1d"; "aten.adaptive_avg_pool2d"; "aten.arange"; "aten.avg_pool1d";
    "aten.batch_norm"; "aten.bilinear"; "aten.conv1d"; "aten.conv2d"; "aten.conv3d"; "aten.conv_transpose1d";
    "aten.conv_transpose2d"; "aten.conv_transpose3d"; "aten.cross_entropy_loss"; "aten.div"; "aten.divide";
    "aten.group_norm"; "aten.instance_norm"; "aten.item"; "aten.layer_norm"; "aten.linear"; "aten.log_softmax";
    "aten.matmul"; "aten.max"; "aten.max_pool1d"; "aten.max_pool2d"; "aten.max_pool3d"; "aten.mean"; "aten.min";
    "aten.multiply"; "aten.norm"; "aten.one_hot"; "aten.outer"; "aten.relu6"; "aten.repeat_interleave"; "aten.rms_norm";
    "aten.scaled_dot_product_attention"; "aten.selu"; "aten.size"; "aten.softmax"; "aten.sort"; "aten.square";
    "aten.std"; "aten.stride"; "aten.subtract"; "aten.sum"; "aten.sym_numel"; "aten.sym_size"; "aten.sym_stride";
    "aten.var"; "aten.where"; "aten.__and__"; "aten.__or__"; "aten.__xor__"; "operator.sub"; "operator.truediv";
    "operator.floordiv"; "operator.mod"; "operator.pow"; "operator.matmul"; "operator.neg"; "operator.abs";
    "operator.invert"; "operator.not_"; "operator.and_"; "operator.or_"; "operator.xor"; "operator.lshift";
    "operator.rshift"; "operator.eq"; "operator.ne"; "operator.lt"; "operator.le"; "operator.gt"; "operator.ge";
    "math.ceil"; "math.floor"; "math.trunc"; "math.sqrt"; "builtins.len"; "builtins.round"; "torch.sym_int";
    "torch.sym_float"; "torch.sym_max"; "torch.sym_min"; "torch.sym_not"; "torch.sym_sqrt"; "torch.sym_sum";
    "torch.norm"; "Tensor.dim"; "Tensor.numel"; "torch.nn.functional.relu"; "torch.nn.functional.relu6";
    "torch.nn.functional.elu"; "torch.nn.functional.selu"; "torch.nn.functional.celu"; "torch.nn.functional.leaky_relu";
    "torch.nn.functional.silu"; "torch.nn.functional.mish"; "torch.nn.functional.hardtanh";
    "torch.nn.functional.hardswish"; "torch.nn.functional.hardsigmoid"; "torch.nn.functional.glu";
    "torch.nn.functional.sigmoid"; "torch.nn.functional.tanh"; "torch.nn.functional.softmax";
    "torch.nn.functional.log_softmax"; "torch.nn.functional.layer_norm"; "torch.nn.functional.group_norm";
    "torch.nn.functional.rms_norm"; "torch.nn.functional.batch_norm"; "torch.nn.functional.instance_norm";
    "torch.nn.functional.normalize"; "torch.nn.functional.pad"; "torch.nn.functional.interpolate";
    "torch.nn.functional.max_pool1d"; "torch.nn.functional.max_pool2d"; "torch.nn.functional.max_pool3d";
    "torch.nn.functional.adaptive_avg_pool2d"; "torch.nn.functional.cross_entropy"; "torch.nn.functional.mse_loss";
    "torch.nn.Linear"; "torch.nn.Bilinear"; "torch.nn.Conv1d"; "torch.nn.Conv2d"; "torch.nn.Conv3d";
    "torch.nn.ConvTranspose1d"; "torch.nn.ConvTranspose2d"; "torch.nn.ConvTranspose3d"; "torch.nn.LayerNorm";
    "torch.nn.GroupNorm"; "torch.nn.RMSNorm"; "torch.nn.ReLU"; "torch.nn.ReLU6"; "torch.nn.LeakyReLU"; "torch.nn.PReLU";
    "torch.nn.ELU"; "torch.nn.SELU"; "torch.nn.CELU"; "torch.nn.GELU"; "torch.nn.SiLU"; "torch.nn.Mish";
    "torch.nn.Hardtanh"; "torch.nn.Hardswish"; "torch.nn.Hardsigmoid"; "torch.nn.Sigmoid"; "torch.nn.Tanh";
    "torch.nn.Softplus"; "torch.nn.Softmax"; "torch.nn.LogSoftmax"; "torch.nn.MaxPool1d"; "torch.nn.MaxPool2d";
    "torch.nn.MaxPool3d"; "torch.nn.AvgPool1d"; "torch.nn.AvgPool2d"; "torch.nn.AvgPool3d";
    "torch.nn.AdaptiveAvgPool1d"; "torch.nn.AdaptiveAvgPool2d"; "torch.nn.AdaptiveAvgPool3d"; "torch.nn.Upsample")).
