-- Rolled-back work leaves no trace, and the transactions grouped with it arrive once.
--@ set gg.handler.bq.auditLogMode=true
CREATE TABLE depot.trips (id NUMBER(9) PRIMARY KEY);
INSERT INTO depot.trips VALUES (1);
ROLLBACK;
INSERT INTO depot.trips VALUES (2);
COMMIT;
DELETE FROM depot.trips;
ROLLBACK;
INSERT INTO depot.trips VALUES (3);
SAVEPOINT before_four;
INSERT INTO depot.trips VALUES (4);
ROLLBACK TO before_four;
TRUNCATE TABLE depot.trips;
INSERT INTO depot.trips VALUES (5);
ROLLBACK;

--@ query SELECT optype, ID FROM `DEPOT.TRIPS` ORDER BY _sequence
--@ row ["I", 2]
--@ row ["I", 3]
--@ row ["T", null]
