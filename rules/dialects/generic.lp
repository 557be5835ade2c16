% The generic dialect of graph JSON: an op of any kind means what its `effect` says.

pure(Op)       :- op_effect(Op, none).
reads_only(Op) :- op_effect(Op, read).
effectful(Op)  :- op_effect(Op, write).

% An identity that has an effect or a region, or that changes the type, does more than forward its operand.
identity_op(Op) :- forwarding_kind(Op), pure(Op), not block_owner(_, Op), not retypes(Op).

forwarding_kind(Op) :- kind(Op, ("identity"; "mark_input"; "mark_output")).
typed(Value, element, Name) :- value_type(Value, Name).
typed(Value, rank, Rank)    :- value_rank(Value, Rank).
typed(Value, Axis, Size)    :- value_dim(Value, Axis, Size).
takes(Op, Aspect, Old) :- forwarding_kind(Op), operand(Op, 0, Source), typed(Source, Aspect, Old).
gives(Op, Aspect, New) :- forwarding_kind(Op), result(Op, 0, Value), typed(Value, Aspect, New).
retypes(Op) :- takes(Op, Aspect, Old), gives(Op, Aspect, New), Old != New.

constant_op(Op) :- kind(Op, "const").

% Until `markers` has recorded its mark on a value, a mark op is the only record of it.
marking(Op, input)  :- kind(Op, "mark_input").
marking(Op, output) :- kind(Op, "mark_output").
mark_op(Op, Direction, Mark) :- marking(Op, Direction), attr(Op, "mark", Mark).
mark_op(Op, Direction, null) :- marking(Op, Direction), not attr(Op, "mark", _).

effectful(Op) :- mark_op(Op, input, Mark),  not value_annotation(_, "input_marks", Mark).
effectful(Op) :- mark_op(Op, output, Mark), not value_annotation(_, "output_marks", Mark).

% Switch and Merge. An Enter's frame is its attribute `frame` or `frame_name`, or else all its attributes.
switch_op(Op)          :- kind(Op, "switch").
merge_op(Op)           :- kind(Op, "merge").
exit_op(Op)            :- kind(Op, "exit").
next_iteration_op(Op)  :- kind(Op, "next_iteration").
recv_op(Op)            :- kind(Op, "recv").
control_trigger_op(Op) :- kind(Op, "control_trigger").

named_frame(Op, Frame) :- kind(Op, "enter"), attr(Op, ("frame"; "frame_name"), Frame).
enter_op(Op, Frame)    :- named_frame(Op, Frame).
enter_op(Op, attrs(Id)) :- kind(Op, "enter"), not named_frame(Op, _), op_signature(Op, Id, _).

constant_value(Value, Content)   :- switch_op(_), constant_op(Op), pure(Op), attr(Op, "value", Content), result(Op, 0, Value).
constant_condition(Value, true)  :- constant_value(Value, (true; 1)).
constant_condition(Value, false) :- constant_value(Value, (false; 0)).

% Flags. Any content but these sets one.
unset(false; 0; null).
unsupported_op(Op)        :- attr(Op, "unsupported", Flag), not unset(Flag).
static_operand(Op, Index) :- attr_item(Op, "static_operands", _, Index).
osr_entry_block(Block)    :- block_attr(Block, "osr_entry", Flag), not unset(Flag).
catch_block(Block)        :- block_attr(Block, "catch_begin", Flag), not unset(Flag).
