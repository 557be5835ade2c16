% Pairing: which ops, blocks and values a query compares with which.
% Every pair must match for the answer to be yes, so the pairs can be collected before any is judged.

%! query(Query: term, Mode: term, Left: string, Right: string): Asks same_statements or same_value of two names.
%! query_deep(Query: term): Operands are compared by their producers, and need not be the very same.
%! query_map(Query: term, Left: string, Right: string): The left operand corresponds only to the right.

%! op_pair(Query: term, Left: op, Right: op): The query compares these ops.
%! block_pair(Query: term, Left: block, Right: block): The query compares these blocks.
%! value_pair(Query: term, Left: value, Right: value, At: op): These values must correspond, for this op's sake.
%! loose_pair(Query: term, Left: value, Right: value, At: op): The same, where neither place nor map decides.
%! mapped(Query: term, Left: value, Right: value): What the left value must correspond to.
%! compared_operand(Query: term, Left: op, Right: op, Index: int, Value: value): A left operand that counts.

% A name is an op's, or else a block's.
named_op(Query, Right, LeftOp)       :- query(Query, _, Left, Right), op_name(LeftOp, Left).
named_block(Query, Right, LeftBlock) :- query(Query, _, Left, Right), block_name(LeftBlock, Left).

%! asked_ops(Query: term, Left: op, Right: op): The query is about these ops.
%! asked_blocks(Query: term, Left: block, Right: block): The query is about these blocks.
asked_ops(Query, Left, Right)    :- named_op(Query, Name, Left), op_name(Right, Name).
asked_blocks(Query, Left, Right) :- named_block(Query, Name, Left), block_name(Right, Name), not asked_ops(Query, _, _).

% What lies inside the left op or block corresponds by its place.
inside_op(Query, Op)       :- asked_ops(Query, Op, Right), Op != Right.
inside_op(Query, Op)       :- inside_block(Query, Block), op_block(Op, Block).
inside_block(Query, Block) :- asked_blocks(Query, Block, Right), Block != Right.
inside_block(Query, Block) :- inside_op(Query, Op), block_owner(Block, Op).
inside(Query, Value)       :- inside_op(Query, Op), result(Op, _, Value).
inside(Query, Value)       :- inside_block(Query, Block), block_argument(Block, _, Value).

% An entry of the map names two ops, or else two values.
entry_op(Query, Left, Right, Op)   :- query_map(Query, Left, Right), op_name(Op, Left), op_name(_, Right).
entry_result(Query, Right, Index, Value) :- entry_op(Query, _, Right, Op), result(Op, Index, Value).
entry_image(Query, Value, Op, Index)     :- entry_result(Query, Right, Index, Value), op_name(Op, Right).
entry_value(Query, Right, Value) :- query_map(Query, Left, Right), value_name(Value, Left), not entry_op(Query, Left, Right, _).

mapped(Query, Value, Image) :- entry_image(Query, Value, Op, Index), result(Op, Index, Image), not inside(Query, Value).
mapped(Query, Value, Image) :- entry_value(Query, Name, Value), value_name(Image, Name), not inside(Query, Value).

% Pairs reach down into regions, position by position.
op_pair(Query, Left, Right)    :- asked_ops(Query, Left, Right).
block_pair(Query, Left, Right) :- asked_blocks(Query, Left, Right).

left_block(Query, Block, Right, Region, Index) :-
    op_pair(Query, Left, Right), Left != Right, region_block(Left, Region, Index, Block).
block_pair(Query, Left, Right) :- left_block(Query, Left, Op, Region, Index), region_block(Op, Region, Index, Right).

left_op(Query, Op, Right, Index) :- block_pair(Query, Left, Right), Left != Right, op_position(Op, Left, Index).
op_pair(Query, Left, Right)      :- left_op(Query, Left, Block, Index), op_position(Right, Block, Index).

% The operands and yields of a pair must correspond.
%! distinct_pair(Query: term, Mode: term, Left: op, Right: op): A pair of two different ops.
distinct_pair(Query, Mode, Left, Right) :- op_pair(Query, Left, Right), Left != Right, query(Query, Mode, _, _).
overlooked(same_value, Op, Index)       :- ignored_operand(Op, Index).

compared_operand(Query, Left, Right, Index, Value) :-
    distinct_pair(Query, Mode, Left, Right), operand(Left, Index, Value), not overlooked(Mode, Left, Index).

left_yield(Query, Value, Right, Index, Owner) :-
    block_pair(Query, Left, Right), Left != Right, block_yield(Left, Index, Value), block_owner(Left, Owner).

value_pair(Query, Left, Right, At) :- compared_operand(Query, At, Op, Index, Left), operand(Op, Index, Right).
value_pair(Query, Left, Right, At) :- left_yield(Query, Left, Block, Index, At), block_yield(Block, Index, Right).

% A deep query goes on to compare the producers of the rest.
loose_pair(Query, Left, Right, At) :- value_pair(Query, Left, Right, At), not inside(Query, Left), not mapped(Query, Left, _).

left_producer(Query, Op, Index, Right) :-
    loose_pair(Query, Left, Right, _), query_deep(Query), result(Op, Index, Left),
    not unsettled_value(Left), not unsettled_value(Right).
op_pair(Query, Left, Right) :- left_producer(Query, Left, Index, Value), result(Right, Index, Value).
