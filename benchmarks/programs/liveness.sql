WITH RECURSIVE live(op) AS (
    SELECT a FROM root
    UNION SELECT result.a FROM live JOIN operand ON operand.a = live.op JOIN result ON result.b = operand.c)
SELECT a FROM op ANTI JOIN live ON live.op = op.a
