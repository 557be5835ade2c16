WITH RECURSIVE same(x, y) AS (
    SELECT l.b, r.b FROM edge l JOIN edge r ON l.a = r.a WHERE l.b != r.b
    UNION SELECT l.b, r.b FROM same JOIN edge l ON l.a = x JOIN edge r ON r.a = y)
SELECT x, y FROM same
