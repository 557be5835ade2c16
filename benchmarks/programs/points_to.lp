answer(Var, Object)        :- alloc(Var, Object).
answer(To, Object)         :- answer(From, Object), move(To, From).
heap(Base, Field, Object)  :- answer(From, Object), store(Var, Field, From), answer(Var, Base).
answer(To, Object)         :- answer(Var, Base), load(To, Var, Field), heap(Base, Field, Object).
