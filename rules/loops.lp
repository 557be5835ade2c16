% Loops: the nest of each control-flow graph, its exits, and whether a transform may take each loop.

% The one block that may leave a loop: `header`, the latch (`backedge`), or any (`all`).
#const exit_point = all.

usage_error("exit_point must be one of all, header, backedge") :-
    exit_point != all, exit_point != header, exit_point != backedge.

%! latch(Block: block, Header: block): Its edge to the header goes back, to a block on the search's stack.
%! loop(Header: block): There is one loop for each header.
%! irreducible(Header: block): The header does not dominate every latch.
reaches(Block, Next, Number) :- edge(Block, Next), depth_first(Block, Number, _).
latch(Block, Header) :- reaches(Block, Header, Number), depth_first(Header, First, Last), First <= Number, Number <= Last.
loop(Header)         :- latch(_, Header).

latch_rank(Header, Rank) :- latch(Block, Header), dominator_interval(Block, Rank, _).
irreducible(Header)      :- latch_rank(Header, Rank), dominator_interval(Header, First, _), Rank < First.
irreducible(Header)      :- latch_rank(Header, Rank), dominator_interval(Header, _, Last), Rank > Last.

% A natural loop is a backward walk from its latches to its header. An irreducible one has just those blocks.
%! in_loop(Block: block, Header: block): The block is in the loop, or in one inside it.
in_loop(Header, Header) :- loop(Header).
in_loop(Block, Header)  :- latch(Block, Header).
in_loop(Block, Header)  :-
    in_loop(Next, Header), Next != Header, not irreducible(Header), reaches(Block, Next, _).

% Of the loops around a block, the innermost is the one whose header the search met last.
%! owned_by(Block: block, Header: block): The block's innermost loop.
%! loop_parent(Header: block, Parent: block): The innermost natural loop around this one.
%! loop_depth(Header: block, Depth: int): An outermost loop has depth 1.
around(Block, Header, Number) :- in_loop(Block, Header), depth_first(Header, Number, _).
innermost(Block, Last)        :- in_loop(Block, _), Last = #max { Number : around(Block, _, Number) }.
owned_by(Block, Header)       :- innermost(Block, Number), around(Block, Header, Number).

encloses(Header, Outer, Number) :- loop(Header), around(Header, Outer, Number), Outer != Header, not irreducible(Outer).
nearest(Header, Last)           :- encloses(Header, _, _), Last = #max { Number : encloses(Header, _, Number) }.
loop_parent(Header, Parent)     :- nearest(Header, Number), encloses(Header, Parent, Number).

loop_depth(Header, 1)         :- loop(Header), not loop_parent(Header, _).
loop_depth(Header, Depth + 1) :- loop_parent(Header, Parent), loop_depth(Parent, Depth).

%! exits(Block: block, Header: block): The block is in the loop, and a successor of it is not.
%! outer_block(Block: block, Header: block, Outer: block): The first such successor.
way_out(Block, Header, Index, Outer) :- in_loop(Block, Header), block_successor(Block, Index, Outer), not in_loop(Outer, Header).
exits(Block, Header)                 :- way_out(Block, Header, _, _).
first_way(Block, Header, First)      :- exits(Block, Header), First = #min { Index : way_out(Block, Header, Index, _) }.
outer_block(Block, Header, Outer)    :- first_way(Block, Header, Index), way_out(Block, Header, Index, Outer).

required(Header, Header) :- loop(Header), exit_point = header.
required(Block, Header)  :- latch(Block, Header), exit_point = backedge.

% The first objection that applies is the one reported.
%! declined_loop(Name: string): The caller's transform gave up on the loop with this header.
objection(Header, 1, inner_loop)   :- objection(Inner, _, _), loop_parent(Inner, Header).
objection(Header, 2, irreducible)  :- irreducible(Header).
objection(Header, 3, osr)          :- loop(Header), osr_entry_block(Header).
objection(Header, 4, try_catch)    :- loop(Header), catch_block(Header).
objection(Header, 5, many_latches) :- loop(Header), #count { Block : latch(Block, Header) } > 1.
objection(Header, 6, missing_exit) :- required(Block, Header), owned_by(Block, Header), not exits(Block, Header).
objection(Header, 7, stray_exit)   :- exit_point != all, owned_by(Block, Header), exits(Block, Header), not required(Block, Header).
objection(Header, 8, declined)     :- declined_loop(Name), block_name(Header, Name).

%! accepted(Header: block): A transform may take the loop.
%! rejected(Header: block, Reason: term): It may not.
accepted(Header)         :- loop(Header), not objection(Header, _, _).
rejected(Header, Reason) :- objection(Header, Rank, Reason), Rank = #min { Each : objection(Header, Each, _) }.

% People see a tree for each function.
under(Header, Parent)   :- loop_parent(Header, Parent).
under(Header, Function) :- loop(Header), not loop_parent(Header, _), block_function(Header, Function).

detail(Header, accepted)           :- accepted(Header).
detail(Header, rejected)           :- rejected(Header, _).
detail(Header, because(Reason))    :- rejected(Header, Reason).
detail(Header, blocks(Count))      :- loop(Header), Count = #count { Block : in_loop(Block, Header) }.
detail(Header, latch(Block))       :- latch(Block, Header).
detail(Header, exit(Block, Outer)) :- outer_block(Block, Header, Outer).

report_tree(Header, Parent, Detail) :- under(Header, Parent), detail(Header, Detail).

#show loop/1.
#show in_loop/2.
#show irreducible/1.
#show accepted/1.
#show rejected/2.
