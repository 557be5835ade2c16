% Deadness: whether the two ends of an edge may share a cluster.
% A cluster runs as one op, so one dead input kills all of it. That must never kill a value that is needed.
% The rules speak of groups, so that `clusters` can ask again as they grow. At first each op is its own.

#include "common/formulas.lp".
#include "common/support.lp".
#include "common/exports.lp".

%! contractible(Source: op, Target: op): Joining the ends of this edge kills nothing that is needed.
%! refused(Source: op, Target: op, Reason: term): It might.
%! equally_alive(Source: op, Target: op): A contractible edge whose ends have the same predicate.
%! cluster_edge(Source: op, Target: op): An edge between two supported ops of one block.
%! op_feeds(Source: op, Target: op): The target uses a result of the source, or has it as a control input.

op_feeds(Source, Target) :- op_use(Target, _, Value), result(Source, _, Value).
op_feeds(Source, Target) :- control_input(Target, Source).

supported_in(Op, Block)        :- clusterable_op(Op), op_block(Op, Block).
offered(Source, Target, Block) :- leaves(_, Source, Target), supported_in(Source, Block).
cluster_edge(Source, Target)   :- offered(Source, Target, Block), supported_in(Target, Block).

from_group(Group, Source, Target) :- op_feeds(Source, Target), op_group(Source, Group).
leaves(Group, Source, Target)     :- from_group(Group, Source, Target), not op_group(Target, Group).

% A group is alive when its members that can be dead are.
conditional(Group, Alive) :- alive_if(Op, Alive), Alive != true, op_group(Op, Group).
runs_if(Op, Alive)        :- op_group(Op, Group), conditional(Group, Alive).
runs_if(Op, true)         :- op_group(Op, Group), not conditional(Group, _).

edge_from(Source, Target, P) :- cluster_edge(Source, Target), runs_if(Source, P).
unequal(Source, Target, P, Q) :- edge_from(Source, Target, P), runs_if(Target, Q), P != Q.

equally_alive(Source, Target) :- cluster_edge(Source, Target), not unequal(Source, Target, _, _).
refused(Source, Target, different_predicates) :- unequal(Source, Target, P, Q), P != true, Q != true.
error(revived_without_control_flow(Source, Target)) :- unequal(Source, Target, _, true).

% A group that is always alive may join one that is not, if nothing else needs it when that one is dead.
sinking(Source, Target, Group) :- unequal(Source, Target, true, _), op_group(Source, Group).
reader(Group, Target)          :- sinking(_, _, Group), leaves(Group, _, Target).
member(Group, Op)              :- sinking(_, _, Group), op_group(Op, Group).
first_reader(Group, First)     :- sinking(_, _, Group), First = #min { Target : reader(Group, Target) }.
first_needed(Group, Alive)     :- first_reader(Group, First), runs_if(First, Alive).
needed_if(Group, Alive)        :- reader(Group, Target), runs_if(Target, Alive).

obstacle(Group, 1, feeds_control_flow) :- reader(Group, Target), control_flow_op(Target).
obstacle(Group, 2, produces_outcast)   :- member(Group, Op), result(Op, _, Value), exported_value(Value).
obstacle(Group, 3, has_effect)         :- member(Group, Op), essential_op(Op).
obstacle(Group, 4, needed_elsewhere)   :- needed_if(Group, Alive), not first_needed(Group, Alive).
first_obstacle(Group, Why) :- obstacle(Group, Rank, Why), Rank = #min { Each : obstacle(Group, Each, _) }.

refused(Source, Target, Why) :- sinking(Source, Target, Group), first_obstacle(Group, Why).
contractible(Source, Target) :- cluster_edge(Source, Target), not refused(Source, Target, _).

#show contractible/2.
#show refused/3.
#show alive_when/2.
