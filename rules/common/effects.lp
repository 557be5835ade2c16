% Effects: what a pass may do with an op, given what the dialect says. Every program on a graph includes this.

#include "vocabulary.lp".

pure(Op)       :- pure_kind(Name), kind(Op, Name).
dont_touch(Op) :- attr(Op, "dont_touch", Flag), Flag != false, Flag != 0, Flag != null.

%! unknown_op(Op: op): Nothing says what it does.
unknown_op(Op) :- op(Op), not pure(Op), not reads_only(Op), not effectful(Op).

% The inside of an unknown op is sealed, and so is whatever defines a value that the inside uses.
%! sealed_op(Op: op): It lies inside an unknown op.
sealed_op(Op)       :- op_owner(Op, Owner), unknown_op(Owner).
sealed_op(Op)       :- op_owner(Op, Owner), sealed_op(Owner).
sealed_block(Block) :- block_owner(Block, Owner), unknown_op(Owner).
sealed_block(Block) :- block_owner(Block, Owner), sealed_op(Owner).
sealed_value(Value) :- sealed_op(Op), operand(Op, _, Value).
sealed_value(Value) :- sealed_block(Block), block_yield(Block, _, Value).

% An op takes on the traits of the ops inside it, and of those in a function whose effects it inherits.
trait(Op, writes) :- unknown_op(Op).
trait(Op, writes) :- effectful(Op).
trait(Op, reads)  :- reads_only(Op).
trait(Op, pinned) :- dont_touch(Op).
trait(Op, pinned) :- sealed_op(Op).
trait(Owner, Trait) :- trait(Op, Trait), op_owner(Op, Owner).
trait(Call, Trait)  :- function_trait(Function, Trait), inherits_from(Call, Function).

inherits_from(Call, Function)   :- inherits_effects(Call), op_callee(Call, Function).
function_trait(Function, Trait) :- trait(Op, Trait), op_function(Op, Function), inherits_from(_, Function).

%! writing_op(Op: op): It or something in it may write.
%! reading_op(Op: op): It or something in it may see a write.
%! essential_op(Op: op): It must run even if nothing reads its results.
%! unrepeatable_op(Op: op): A second run on the same operands cannot be left out.
writing_op(Op)      :- trait(Op, writes).
reading_op(Op)      :- trait(Op, reads).
essential_op(Op)    :- trait(Op, (writes; pinned)).
unrepeatable_op(Op) :- trait(Op, _).

%! left_alone(Op: op): It is neither merged nor bypassed, and keeps the names of its results.
left_alone(Op) :- dont_touch(Op).
left_alone(Op) :- sealed_op(Op).
left_alone(Op) :- sealed_value(Value), result(Op, _, Value).
left_alone(Op) :- unsettled_value(Value), result(Op, _, Value).
left_alone(Op) :- unsettled_value(Value), op_input(Op, _, Value).
