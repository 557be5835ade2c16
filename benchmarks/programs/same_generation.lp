answer(X, Y) :- edge(Parent, X), edge(Parent, Y), X != Y.
answer(X, Y) :- answer(A, B), edge(A, X), edge(B, Y).
