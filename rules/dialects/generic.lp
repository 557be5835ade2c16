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

% A mark op is the only record of its mark.
effectful(Op)      :- kind(Op, ("mark_input"; "mark_output")).
output_mark_op(Op) :- kind(Op, "mark_output").
