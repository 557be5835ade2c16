% Clusters: contract edges until none is left that `deadness` allows and that makes no cycle.
% Each round offers edges, and the applier contracts those that it can under a cycle check.

#include "deadness.lp".
#include "common/ordering.lp".

% Clusters with fewer ops than this, constants and identities aside, are dissolved.
#const min_size = 0.

% Groups of one predicate join first, so that one which is always alive joins a conditional one whole.
contract_edge(Source, Target, 0) :- inseparable(Source, Target), equally_alive(Source, Target).
contract_edge(Source, Target, 1) :- equally_alive(Source, Target).
contract_edge(Source, Target, 2) :- contractible(Source, Target), not equally_alive(Source, Target).

keep_order(Earlier, Later)   :- must_precede(Earlier, Later).
keep_apart(Producer, Reader) :- compiled_before(Producer, Reader).
ignore_order(Next, Merge)    :- loop_back(Next, Merge).

weighs(Group, Op) :- min_size > 0, op_group(Op, Group), not constant_op(Op), not identity_op(Op).
too_small(Group)  :- min_size > 0, op_group(_, Group), #count { Op : weighs(Group, Op) } < min_size.

%! cluster(Op: op, Id: op): The op is in the cluster whose first op is Id.
cluster(Op, Group) :- clusterable_op(Op), op_group(Op, Group), not too_small(Group).

assign_cluster(Op, Group) :- cluster(Op, Group).

usage_error("min_size must be a number") :- min_size >= ().

#show cluster/2.
