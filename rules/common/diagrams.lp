% Decision diagrams: a Boolean function is `true`, `false`, or `node(Variable, Low, High)`.
% Greater variables are nearer the top, and no node has equal branches, so equal functions are equal terms.

%! diagram_wanted(Gate: term, Left: term, Right: term): Derive this to have two diagrams joined by `and` or `or`.
%! diagram_joined(Gate: term, Left: term, Right: term, Result: term): The answer.

decides(and, false). decides(or, true).
ignores(and, true).  ignores(or, false).

diagram_joined(Gate, A, B, A) :- diagram_wanted(Gate, A, B), decides(Gate, A).
diagram_joined(Gate, A, B, B) :- diagram_wanted(Gate, A, B), decides(Gate, B).
diagram_joined(Gate, A, B, B) :- diagram_wanted(Gate, A, B), ignores(Gate, A).
diagram_joined(Gate, A, B, A) :- diagram_wanted(Gate, A, B), ignores(Gate, B).
diagram_joined(Gate, A, A, A) :- diagram_wanted(Gate, A, A).

% Otherwise split on the top variable, into a pair of low branches and a pair of high ones.
split(Gate, A, B, U, AL, BL, AH, BH) :- diagram_wanted(Gate, A, B), A = node(U, AL, AH), B = node(U, BL, BH), A != B.
split(Gate, A, B, U, AL, B, AH, B)   :- diagram_wanted(Gate, A, B), A = node(U, AL, AH), B = node(V, _, _), U > V.
split(Gate, A, B, V, A, BL, A, BH)   :- diagram_wanted(Gate, A, B), A = node(U, _, _), B = node(V, BL, BH), U < V.

diagram_wanted(Gate, AL, BL) :- split(Gate, _, _, _, AL, BL, _, _).
diagram_wanted(Gate, AH, BH) :- split(Gate, _, _, _, _, _, AH, BH).

low_joined(Gate, A, B, V, Low, AH, BH) :- split(Gate, A, B, V, AL, BL, AH, BH), diagram_joined(Gate, AL, BL, Low).
both_joined(Gate, A, B, V, Low, High)  :- low_joined(Gate, A, B, V, Low, AH, BH), diagram_joined(Gate, AH, BH, High).

diagram_joined(Gate, A, B, Same)               :- both_joined(Gate, A, B, _, Same, Same).
diagram_joined(Gate, A, B, node(V, Low, High)) :- both_joined(Gate, A, B, V, Low, High), Low != High.
