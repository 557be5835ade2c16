% Common subexpressions: an op merges into an equal one that dominates it.
% It stays where it names an output and the name cannot move.

#include "common/numbering.lp".
#include "common/exports.lp".

never_merged(Op) :- terminator_op(Op).

member(Class, Path, Rank, Op) :-
    op_class(Op, Class), comparable_op(Op), not never_merged(Op), dominator_place(Op, Path, Rank).

% On each path of the dominator tree, the first op of a class dominates the rest.
first_rank(Class, Path, First)     :- member(Class, Path, _, _), First = #min { Rank : member(Class, Path, Rank, _) }.
path_leader(Class, Path, Rank, Op) :- first_rank(Class, Path, Rank), dominator_place(Op, Path, Rank).

% It may in turn be dominated from one of the few paths above. No path is seen from inside an isolated op.
isolated_path(Path) :- isolated_op(Op), block_owner(Path, Op), block_entry(Path, Path).
above(Path, Above, Limit) :- dominator_fork(Path, Above, Limit), not isolated_path(Path).
above(Path, Above, Limit) :- dominator_fork(Path, Next, _), not isolated_path(Path), above(Next, Above, Limit).

looks_up(Op, Class, Above, Limit) :- path_leader(Class, Path, _, Op), above(Path, Above, Limit).
dominated(Op, By) :- looks_up(Op, Class, Above, Limit), path_leader(Class, Above, Rank, By), Rank < Limit.

kept_for(Class, Path, Op)   :- path_leader(Class, Path, _, Op), not dominated(Op, _).
kept_for(Class, Path, Kept) :- path_leader(Class, Path, _, Op), dominated(Op, Kept), not dominated(Kept, _).

%! duplicate(Op: op, Kept: op): The kept op is the topmost that dominates the op and computes the same.
duplicate(Op, Kept) :- member(Class, Path, _, Op), kept_for(Class, Path, Kept), Op != Kept.

%! spare_duplicate(Op: op, Kept: op): A duplicate that can go without the loss of an output's name.
twin_of(Value, Kept, Index) :- duplicate(Op, Kept), result(Op, Index, Value).
export_heir(Value, Heir)    :- twin_of(Value, Kept, Index), result(Kept, Index, Heir).
spare_duplicate(Op, Kept)   :- duplicate(Op, Kept), not holds_export(Op).

merge(Op, Kept) :- spare_duplicate(Op, Kept).

#show duplicate/2.
