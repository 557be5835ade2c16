% Commuting: an order for the two operands of a commutative op, which equal ops agree on.
% Comparing the operands' classes would take time in their depth, so each value gets a hash instead. Values
% of one class have one hash. A collision only puts a merge off until the pass's next round.

%! swapped_op(Op: op): Its first two operands are taken in the other order.

hashed(Op) :- comparable_op(Op), commutative_op(_).

sum(Op, 0, Signature + 1) :- hashed(Op), op_signature(Op, Signature, _).
sum(Op, Position + 1, Sum + Hash) :- sum(Op, Position, Sum), op_input(Op, Position, Value), hash(Value, Hash).

total(Op, Sum)     :- sum(Op, Position, Sum), not op_input(Op, Position, _).
total(Op, Op * 7)  :- op(Op), not comparable_op(Op), commutative_op(_).

hash(Value, (Sum ^ Sum / 8191) * 506832829 + Index & 1073741823) :- total(Op, Sum), result(Op, Index, Value).
hash(Value, Value * 40503 & 1073741823) :- incast(Value), commutative_op(_).
hash(Value, Place * 69069 & 1073741823) :- argument_place(Value, Place), commutative_op(_).

ranked(Op, Index, Hash, Value) :- commutative_op(Op), hashed(Op), operand(Op, Index, Value), Index < 2, hash(Value, Hash).

swapped_op(Op) :- ranked(Op, 0, Left, _), ranked(Op, 1, Right, _), Left > Right.
swapped_op(Op) :- ranked(Op, 0, Hash, Left), ranked(Op, 1, Hash, Right), Left > Right.
