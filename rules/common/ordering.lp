% Ordering: what must stay in order when ops are gathered into clusters, beyond the graph's own edges.

#include "conditions.lp".

%! must_precede(Earlier: op, Later: op): One of the two writes, and the other could tell if they were swapped.
%! compiled_before(Producer: op, Reader: op): The reader's cluster needs the value in order to be compiled.

writer(Op)   :- writing_op(Op).
writer(Op)   :- unsettled_value(Value), result(Op, _, Value).
observer(Op) :- writer(Op).
observer(Op) :- reading_op(Op).
observer(Op) :- unsettled_value(Value), op_use(Op, _, Value).

% The nearest write on either side of each position.
writes_at(Block, Index, Op) :- writer(Op), op_position(Op, Block, Index), not runs_by_dataflow(Block).

write_before(Block, Index + 1, Write) :- writes_at(Block, Index, Write).
write_before(Block, Index + 1, Write) :- write_before(Block, Index, Write), op_position(Op, Block, Index), not writer(Op).
write_after(Block, Index - 1, Write)  :- writes_at(Block, Index, Write).
write_after(Block, Index - 1, Write)  :- write_after(Block, Index, Write), op_position(Op, Block, Index), not writer(Op).

must_precede(Write, Op) :- write_before(Block, Index, Write), op_position(Op, Block, Index), observer(Op).
must_precede(Op, Write) :- write_after(Block, Index, Write), op_position(Op, Block, Index), observer(Op).

static_value(Reader, Value)       :- static_operand(Reader, Index), operand(Reader, Index, Value).
compiled_before(Producer, Reader) :- static_value(Reader, Value), result(Producer, _, Value), not constant_op(Producer).
