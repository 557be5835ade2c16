answer(X, Y) :- edge(X, Y).
answer(X, Z) :- answer(X, Y), edge(Y, Z).
