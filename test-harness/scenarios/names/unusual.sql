-- Names that BigQuery forbids, reserves, or would read as SQL.
CREATE TABLE "odd$".tab#1 ("select" NUMBER(9) PRIMARY KEY, cost$ NUMBER(9), "a`b; --" VARCHAR2(9), "Größe" NUMBER(9), "2nd" DATE);
INSERT INTO "odd$".tab#1 VALUES (1, 2, 'x', 3, DATE '2025-01-02');
COMMIT;
UPDATE "odd$".tab#1 SET "select" = 2, "a`b; --" = '`';
