-- An audit table follows new columns, and keeps writing a widened one while its values fit.
--@ set gg.handler.bq.auditLogMode=true
CREATE TABLE depot.tolls (id NUMBER(9) PRIMARY KEY, fee NUMBER(5));
INSERT INTO depot.tolls VALUES (1, 3);
ALTER TABLE depot.tolls ADD road VARCHAR2(9);
INSERT INTO depot.tolls VALUES (2, 4, 'E6');
ALTER TABLE depot.tolls MODIFY fee NUMBER(25);
INSERT INTO depot.tolls VALUES (3, 5, 'E18');

--@ query SELECT ID, FEE, ROAD FROM `DEPOT.TOLLS` ORDER BY _sequence
--@ row [1, 3, null]
--@ row [2, 4, "E6"]
--@ row [3, 5, "E18"]
