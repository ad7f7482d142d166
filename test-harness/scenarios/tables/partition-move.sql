-- A row is found in its partition when the trail does not name it, and never doubled by a move.
--@ set trailbridge.table.DEPOT.SERVICES.partitionBy=DUE
CREATE TABLE depot.services (id NUMBER(9) PRIMARY KEY, due DATE, state VARCHAR2(9));
INSERT INTO depot.services VALUES (1, DATE '1950-01-01', 'open'), (2, DATE '2025-01-01', 'open'),
  (3, DATE '2999-01-01', 'open'), (4, NULL, 'open');
COMMIT;
--@ then
UPDATE depot.services SET due = DATE '2026-07-07' WHERE id IN (1, 4);
UPDATE depot.services SET state = 'done' WHERE id = 3;
COMMIT;
UPDATE depot.services SET id = 5, due = NULL WHERE id = 2;
DELETE FROM depot.services WHERE id = 1;
