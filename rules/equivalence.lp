% Equivalence: whether two ops or two blocks are the same statements, or have the same value.
% State each question as `query(Id, same_statements, "left", "right")`, or with `same_value`.

#include "common/pairing.lp".

%! mismatch(Query: term, Left: term, Right: term, Why: term): Two compared ops or blocks differ.

% The ops of a pair must be the same statement.
trait_of(Op, kind, Name)            :- op_pair_member(Op), kind(Op, Name).
trait_of(Op, operand_count, Count)  :- op_pair_member(Op), op_arity(Op, Count, _).
trait_of(Op, result_count, Count)   :- op_pair_member(Op), op_arity(Op, _, Count).
trait_of(Op, region_count, Count)   :- op_pair_member(Op), op_region_count(Op, Count).
trait_of(Op, region(Region), Index) :- op_pair_member(Op), region_block(Op, Region, Index, _).
trait_of(Op, attribute(Name), Id)   :- op_pair_member(Op), attr_id(Op, Name, Id).
trait_of(Op, operand(Index), given) :- op_pair_member(Op), operand(Op, Index, _).
trait_of(Op, result(Index), Type)   :- op_pair_member(Op), result(Op, Index, Value), value_type_id(Value, Type).

op_pair_member(Left; Right) :- distinct_pair(_, _, Left, Right).

excused(same_value, Op, attribute(Name)) :- op_pair_member(Op), ignored_attr(Op, Name).
excused(same_value, Op, operand(Index))  :- op_pair_member(Op), ignored_operand(Op, Index).

mismatch(Query, Left, Right, Trait) :-
    distinct_pair(Query, Mode, Left, Right), trait_of(Left, Trait, Content), not trait_of(Right, Trait, Content),
    not excused(Mode, Left, Trait).
mismatch(Query, Left, Right, Trait) :-
    distinct_pair(Query, Mode, Left, Right), trait_of(Right, Trait, Content), not trait_of(Left, Trait, Content),
    not excused(Mode, Right, Trait).

% So must the blocks of a pair. Edges and attributes count in a region, but not for the blocks that were asked about.
block_trait(Block, length, Length)        :- block_pair_member(Block), block_length(Block, Length).
block_trait(Block, argument(Index), Type) :- block_pair_member(Block), block_argument(Block, Index, Value), value_type_id(Value, Type).
block_trait(Block, yield(Index), given)   :- block_pair_member(Block), block_yield(Block, Index, _).
block_trait(Block, outline(Name), Content) :- block_pair_member(Block), block_attr(Block, Name, Content).
block_trait(Block, outline(Index), Place)  :-
    block_pair_member(Block), block_successor(Block, Index, Next), region_block(_, _, Place, Next).

block_pair_member(Left; Right) :- block_pair(_, Left, Right), Left != Right.

unequal(Query, Left, Right, Trait) :-
    block_pair(Query, Left, Right), block_trait(Left, Trait, Content), not block_trait(Right, Trait, Content).
unequal(Query, Left, Right, Trait) :-
    block_pair(Query, Left, Right), block_trait(Right, Trait, Content), not block_trait(Left, Trait, Content).

mismatch(Query, Left, Right, Trait) :- unequal(Query, Left, Right, Trait), not asked_blocks(Query, Left, Right).
mismatch(Query, Left, Right, Trait) :- unequal(Query, Left, Right, Trait), not outline_trait(Trait).
outline_trait(outline(What))        :- block_trait(_, outline(What), _).

% Operands correspond through paired definitions or through the map. Any other must be the very same value.
defined_like(Query, Value, Right, Index) :- op_pair(Query, Left, Right), result(Left, Index, Value).
argued_like(Query, Value, Right, Index)  :- block_pair(Query, Left, Right), block_argument(Left, Index, Value).

twin(Query, Left, Right) :- defined_like(Query, Left, Op, Index), result(Op, Index, Right).
twin(Query, Left, Right) :- argued_like(Query, Left, Block, Index), block_argument(Block, Index, Right).

corresponds(Query, Left, Right) :- mapped(Query, Left, Right).
corresponds(Query, Left, Right) :- twin(Query, Left, Right), not mapped(Query, Left, _).
corresponds(Query, Same, Same)  :- loose_pair(Query, Same, Same, _), not twin(Query, Same, _).

mismatch(Query, At, Partner, operands(Left, Right)) :-
    value_pair(Query, Left, Right, At), not corresponds(Query, Left, Right), op_pair(Query, At, Partner).
mismatch(Query, Block, Partner, yields(Left, Right)) :-
    value_pair(Query, Left, Right, At), not corresponds(Query, Left, Right), not op_pair(Query, At, _),
    asked_blocks(Query, Block, Partner).

% One op on the left may not be paired with two on the right.
first_partner(Query, Left, First) :- op_pair(Query, Left, _), First = #min { Right : op_pair(Query, Left, Right) }.
mismatch(Query, Left, Right, already_paired_with(First)) :-
    op_pair(Query, Left, Right), first_partner(Query, Left, First), Right != First.

% Two runs of one statement can give different values. An op with regions is judged by the pairs inside it.
varies(Op) :- op_pair_member(Op), reads_only(Op).
varies(Op) :- op_pair_member(Op), effectful(Op).
varies(Op) :- op_pair_member(Op), unknown_op(Op).
varies(Op) :- op_pair_member(Op), inherits_effects(Op), unrepeatable_op(Op).
varies(Op) :- op_pair_member(Op), operand(Op, _, Value), unsettled_value(Value).
unsteady(Op) :- varies(Op), not steady_value_op(Op).

mismatch(Query, Left, Right, can_vary) :- distinct_pair(Query, same_value, Left, Right), unsteady(Left).
mismatch(Query, Left, Right, can_vary) :- distinct_pair(Query, same_value, Left, Right), unsteady(Right).

%! answer(Query: term, Question: term, Left: string, Right: string, Answer: term): True or false.
answer(Query, Mode, Left, Right, false) :- query(Query, Mode, Left, Right), mismatch(Query, _, _, _).
answer(Query, Mode, Left, Right, true)  :- query(Query, Mode, Left, Right), not mismatch(Query, _, _, _).

% Of several reasons at one place, a different kind explains the rest.
%! first_difference(Query: term, Left: term, Right: term, Why: term): The earliest pair that differs.
first_place(Query, Left, Right) :- mismatch(Query, _, _, _), (Left, Right) = #min { (L, R) : mismatch(Query, L, R, _) }.
first_difference(Query, Left, Right, kind) :- first_place(Query, Left, Right), mismatch(Query, Left, Right, kind).
first_difference(Query, Left, Right, Why) :-
    first_place(Query, Left, Right), not mismatch(Query, Left, Right, kind), Why = #min { Each : mismatch(Query, Left, Right, Each) }.

usage_error(not_two_ops_or_two_blocks(Left, Right)) :-
    query(Query, _, Left, Right), not asked_ops(Query, _, _), not asked_blocks(Query, _, _).
usage_error(no_such_question(Mode)) :- query(_, Mode, _, _), Mode != same_statements, Mode != same_value.

#show answer/5.
#show first_difference/4.
