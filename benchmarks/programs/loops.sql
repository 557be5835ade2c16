WITH RECURSIVE
latch(block, header) AS (
    SELECT edge.a, edge.b FROM edge JOIN span own ON own.a = edge.a JOIN span above ON above.a = edge.b
    WHERE own.b BETWEEN above.b AND above.c),
body(block, header) AS (
    (SELECT header, header FROM latch UNION SELECT block, header FROM latch)
    UNION SELECT edge.a, header FROM body JOIN edge ON edge.b = block WHERE block != header)
SELECT DISTINCT body.block, body.header FROM body JOIN edge ON edge.a = body.block
ANTI JOIN body inside ON inside.block = edge.b AND inside.header = body.header
