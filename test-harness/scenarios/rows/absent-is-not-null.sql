-- Updates that each leave out other columns. Text that spells NULL is text.
CREATE TABLE depot.jobs (id NUMBER(9) PRIMARY KEY, a VARCHAR2(9), b NUMBER(9), report CLOB, photo BLOB);
INSERT INTO depot.jobs SELECT LEVEL, 'a', 1, 'report', HEXTORAW('CAFE') FROM dual CONNECT BY LEVEL <= 5;
COMMIT;
--@ then
UPDATE depot.jobs SET a = 'NULL' WHERE id = 1;
UPDATE depot.jobs SET a = NULL WHERE id = 2;
UPDATE depot.jobs SET a = a WHERE id = 3;
COMMIT;
UPDATE depot.jobs SET b = 2 WHERE id <= 2;
UPDATE depot.jobs SET report = NULL, a = 'null' WHERE id = 3;
UPDATE depot.jobs SET photo = NULL WHERE id = 4;
DELETE FROM depot.jobs WHERE id = 5;
INSERT INTO depot.jobs (id, b) VALUES (5, 9);
