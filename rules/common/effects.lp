% Effects: what a pass may do with an op. This file is part of every program that runs on a graph.

% A dialect or a `--with` file says what ops mean. An op that it leaves out is unknown: it is kept,
% never merged, and nothing inside it is edited.
%! pure(Op: op): Its results follow from its operands and contents. It may be deleted and merged.
%! reads_only(Op: op): It changes nothing, but may not repeat itself. It may be deleted, never merged.
%! effectful(Op: op): It writes, draws a random number, or may not end. This overrides the two above.
%! identity_op(Op: op): Its one result is its one operand.
%! pure_kind(Name: string): Every op of this kind is pure.
%! dont_touch(Op: op): No shipped pass deletes, merges or bypasses it.
%! keeps_names(Op: op): The name of an output cannot move to one of its results.

pure(Op)       :- pure_kind(Name), kind(Op, Name).
dont_touch(Op) :- attr(Op, "dont_touch", Flag), Flag != false, Flag != 0, Flag != null.

unknown_op(Op) :- op(Op), not pure(Op), not reads_only(Op), not effectful(Op).

% The inside of an unknown op is sealed, and so is whatever defines a value that the inside uses.
sealed_op(Op)       :- op_owner(Op, Owner), unknown_op(Owner).
sealed_op(Op)       :- op_owner(Op, Owner), sealed_op(Owner).
sealed_block(Block) :- block_owner(Block, Owner), unknown_op(Owner).
sealed_block(Block) :- block_owner(Block, Owner), sealed_op(Owner).
sealed_value(Value) :- sealed_op(Op), operand(Op, _, Value).
sealed_value(Value) :- sealed_block(Block), block_yield(Block, _, Value).

%! essential_op(Op: op): It must run even if nothing reads its results.
essential_op(Op)    :- unknown_op(Op).
essential_op(Op)    :- effectful(Op).
essential_op(Op)    :- dont_touch(Op).
essential_op(Op)    :- sealed_op(Op).
essential_op(Owner) :- essential_op(Op), op_owner(Op, Owner).
essential_op(Call)  :- essential_callee(Function), op_callee(Call, Function).
essential_callee(Function) :- essential_op(Op), op_function(Op, Function), op_callee(_, Function).

%! unrepeatable_op(Op: op): Running it twice on the same operands is not the same as running it once.
unrepeatable_op(Op)    :- essential_op(Op).
unrepeatable_op(Op)    :- reads_only(Op).
unrepeatable_op(Owner) :- unrepeatable_op(Op), op_owner(Op, Owner).
unrepeatable_op(Call)  :- unrepeatable_callee(Function), op_callee(Call, Function).
unrepeatable_callee(Function) :- unrepeatable_op(Op), op_function(Op, Function), op_callee(_, Function).

%! left_alone(Op: op): It is neither merged nor bypassed, and keeps the names of its results.
left_alone(Op) :- dont_touch(Op).
left_alone(Op) :- sealed_op(Op).
left_alone(Op) :- sealed_value(Value), result(Op, _, Value).
left_alone(Op) :- unsettled_value(Value), result(Op, _, Value).
left_alone(Op) :- unsettled_value(Value), op_input(Op, _, Value).
