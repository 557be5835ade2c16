latch(Block, Header)  :- edge(Block, Header), span(Block, Rank, _), span(Header, First, Last), First <= Rank, Rank <= Last.
body(Header, Header)  :- latch(_, Header).
body(Block, Header)   :- latch(Block, Header).
body(Block, Header)   :- body(Next, Header), Next != Header, edge(Block, Next).
answer(Block, Header) :- body(Block, Header), edge(Block, Next), not body(Next, Header).
