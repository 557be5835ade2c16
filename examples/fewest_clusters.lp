% The fewest clusters. `clusters` stops when no edge is left to contract; this searches every way of contracting.
% Choice rules and #minimize are beyond Datalog, so it runs on clingo.

#include "deadness.lp".
#include "common/ordering.lp".

{ join(A, B) } :- equally_alive(A, B).

together(Op, Op) :- clusterable_op(Op).
together(Op, B)  :- together(Op, A), join(A, B).
together(Op, A)  :- together(Op, B), join(A, B).

first(Op)          :- clusterable_op(Op), not together(Op, Other) : clusterable_op(Other), Other < Op.
cluster(Op, First) :- together(Op, First), first(First).

% Clusters, and the ops outside them, must not wait for each other in a cycle.
unit(Op, First) :- cluster(Op, First).
unit(Op, Op)    :- op(Op), not clusterable_op(Op).
before(A, B)    :- op_feeds(A, B), not loop_back(A, B).
before(A, B)    :- op_after(B, A).
before(A, B)    :- must_precede(A, B).
#edge (U, V) : before(A, B), unit(A, U), unit(B, V), U != V.
:- compiled_before(A, B), together(A, B).

#minimize { 1, Op : first(Op) }.

assign_cluster(Op, First) :- cluster(Op, First).

#show cluster/2.
