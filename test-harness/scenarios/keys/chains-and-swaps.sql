-- Columns that the trail leaves out follow their row from key to key, within and across batches.
CREATE TABLE depot.bays (id NUMBER(9) PRIMARY KEY, van VARCHAR2(10), notes CLOB);
INSERT INTO depot.bays SELECT LEVEL, 'van ' || LEVEL, 'notes ' || LEVEL FROM dual CONNECT BY LEVEL <= 6;
COMMIT;
--@ then
UPDATE depot.bays SET id = 11 WHERE id = 1;
COMMIT;
UPDATE depot.bays SET id = 21, van = NULL WHERE id = 11;
INSERT INTO depot.bays (id) VALUES (1);
COMMIT;
UPDATE depot.bays SET id = 0 WHERE id = 2;
UPDATE depot.bays SET id = 2 WHERE id = 3;
UPDATE depot.bays SET id = 3 WHERE id = 0;
COMMIT;
-- Away and back, onto a key just deleted, and away to be deleted.
UPDATE depot.bays SET id = 40 WHERE id = 4;
UPDATE depot.bays SET id = 4 WHERE id = 40;
DELETE FROM depot.bays WHERE id = 5;
UPDATE depot.bays SET id = 5 WHERE id = 6;
UPDATE depot.bays SET id = 99 WHERE id = 21;
DELETE FROM depot.bays WHERE id = 99;
