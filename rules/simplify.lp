% Simplify: `identity`, `cse` and `liveness` together.

#include "liveness.lp".
#include "identity.lp".
#include "cse.lp".
#include "common/relays.lp".

% Nothing may merge into an op that is about to go.
never_merged(Op) :- dead(Op).
never_merged(Op) :- idle_op(Op).
never_merged(Op) :- forwarding(Op, _, _).

delete(Op)                  :- dead(Op).
delete(Op)                  :- idle_op(Op).
delete(Op)                  :- spare_identity(Op, _, _).
rewire(Reader, Index, Root) :- bypass(Reader, Index, Root).
replace(Value, Root)        :- spare_identity(_, Value, Root).
merge(Op, Kept)             :- spare_duplicate(Op, Kept).

#show.
