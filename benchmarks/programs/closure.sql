WITH RECURSIVE path(x, y) AS (SELECT a, b FROM edge UNION SELECT x, b FROM path JOIN edge ON a = y)
SELECT x, y FROM path
