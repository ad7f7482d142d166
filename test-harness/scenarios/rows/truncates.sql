-- A truncate may come first, last, twice running, or between the changes of one batch.
CREATE TABLE depot.first (id NUMBER(9) PRIMARY KEY, v NUMBER(9));
CREATE TABLE depot.bag (v NUMBER(9));
TRUNCATE TABLE depot.first;
INSERT INTO depot.first VALUES (1, 1), (2, 2);
INSERT INTO depot.bag VALUES (1), (1);
COMMIT;
--@ then
UPDATE depot.first SET id = 3 WHERE id = 2;
TRUNCATE TABLE depot.first;
INSERT INTO depot.first VALUES (1, 10);
TRUNCATE TABLE depot.first;
TRUNCATE TABLE depot.first;
INSERT INTO depot.first VALUES (2, NULL);
DELETE FROM depot.bag WHERE ROWNUM = 1;
TRUNCATE TABLE depot.bag;
