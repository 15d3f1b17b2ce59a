CREATE TABLE t(a, b, c);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 400000)
INSERT INTO t SELECT i, (i * 7919) % 10007, hex(randomblob(12)) FROM n;
CREATE INDEX by_c ON t(c);
SELECT count(*), sum(length(x.c)) FROM t x JOIN t y ON x.b = y.a;
SELECT count(*) FROM (SELECT b, group_concat(c) FROM t GROUP BY b ORDER BY 2);
