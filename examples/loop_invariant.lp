% Loop-invariant instructions: those that give the same on every trip round a natural loop.

#include "loops.lp".

inside(Op, Header) :- in_loop(Block, Header), not irreducible(Header), op_block(Op, Block).

% A phi, a load or an effect can give something new on each trip, and so can whatever reads one.
varies(Op, Header)     :- inside(Op, Header), unrepeatable_op(Op).
changes(Value, Header) :- varies(Op, Header), result(Op, _, Value).
affected(Op, Header)   :- changes(Value, Header), operand(Op, _, Value).
varies(Op, Header)     :- affected(Op, Header), inside(Op, Header).

%! invariant(Op: op, Header: block): The instruction is in the loop, and nothing that it reads changes there.
invariant(Op, Header) :- inside(Op, Header), not varies(Op, Header), not terminator_op(Op).

#show invariant/2.
