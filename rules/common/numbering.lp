% Value numbering: two ops get the same class just if they are the same statement over equal operands.
% A class is a nested term, built by folding over the op's inputs. Keep classes out of `#show`, and do not
% compare them with `<`: they can be as deep as the graph.

#include "commuting.lp".

%! op_class(Op: op, Class: term): Ops of one class compute the same.
%! value_number(Value: value, Number: term): Values of one number are equal wherever both are in scope.
%! comparable_op(Op: op): It may share its class with others.

comparable_op(Op) :- op(Op), not unrepeatable_op(Op), not left_alone(Op), not closes_cycle(Op).
comparable_op(Op) :- repeats_within(Op, _), not essential_op(Op), not left_alone(Op), not closes_cycle(Op).

start(Op, Signature)                :- comparable_op(Op), op_signature(Op, Signature, _), not repeats_within(Op, _).
start(Op, during(Signature, Epoch)) :- comparable_op(Op), op_signature(Op, Signature, _), repeats_within(Op, Epoch).

prefix(Op, 0, Start) :- start(Op, Start), not swapped_op(Op).
prefix(Op, Position + 1, reads(Prefix, Number)) :-
    prefix(Op, Position, Prefix), op_input(Op, Position, Value), value_number(Value, Number).
prefix(Op, Position + 1, has(Prefix, Class)) :-
    prefix(Op, Position, Prefix), op_part(Op, Position, Other), op_class(Other, Class).

% A commutative op may start with its second operand.
second_first(Op, Start, Second) :- swapped_op(Op), start(Op, Start), op_input(Op, 1, Second).
half_swapped(Op, reads(Start, Number), First) :-
    second_first(Op, Start, Second), value_number(Second, Number), op_input(Op, 0, First).
prefix(Op, 2, reads(Prefix, Number)) :- half_swapped(Op, Prefix, First), value_number(First, Number).

op_class(Op, Class)    :- prefix(Op, Length, Class), op_signature(Op, _, Length).
op_class(Op, only(Op)) :- op(Op), not comparable_op(Op).

value_number(Value, Class)              :- op_class(Op, Class), result(Op, 0, Value).
value_number(Value, part(Class, Index)) :- op_class(Op, Class), result(Op, Index, Value), Index > 0.
value_number(Value, incast(Value))      :- incast(Value).
value_number(Value, argument(Place))    :- argument_place(Value, Place).
