% Liveness: an op is live if an outcast or an essential op needs it. The others are deleted.
% It follows every producer of a value, in whichever function, and does not follow `after` edges.

%! live(Op: op): Something that the program must do or return depends on the op.
%! needed(Value: value): An outcast, or a value that a live op uses.
%! dead(Op: op): Nothing needs the op.

% Roots.
live(Op)      :- essential_op(Op).
needed(Value) :- outcast(Value).

% A live op needs every producer of what it reads, and of what its regions yield.
needed(Value) :- live(Op), operand(Op, _, Value).
needed(Value) :- live(Op), block_owner(Block, Op), block_yield(Block, _, Value).
live(Op)      :- needed(Value), result(Op, _, Value).
live(Earlier) :- live(Op), control_input(Op, Earlier).

% A terminator is live when its block is.
live(Op) :- terminator_op(Op), not op_owner(Op, _).
live(Op) :- terminator_op(Op), op_owner(Op, Owner), live(Owner).

% An op is live if anything inside it is.
live(Owner) :- live(Op), op_owner(Op, Owner).
live(Owner) :- needed(Value), block_argument(Block, _, Value), block_owner(Block, Owner).

dead(Op) :- op(Op), not live(Op).

%! live_in(Function: function, Op: op): PyPTO's answer, which follows only the function's own producers.
live_in(Function, Op) :- dont_touch(Op), op_function(Op, Function).
live_in(Function, Op) :- function_outcast(Function, _, Value), result(Op, _, Value).
live_in(Function, Op) :- feeds_in(Function, Op), op_function(Op, Function).
feeds_in(Function, Op) :- live_in(Function, Reader), operand(Reader, _, Value), result(Op, _, Value).

delete(Op) :- dead(Op).

#show dead/1.
