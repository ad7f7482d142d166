-- A change that cannot be written stops Replicat. With consent it is set aside, once.
CREATE TABLE depot.readings (id NUMBER(9) PRIMARY KEY, v NUMBER);
INSERT INTO depot.readings VALUES (1, 1);
COMMIT;
INSERT INTO depot.readings VALUES (2, 2), (3, 1E100), (4, 4);
COMMIT;
--@ stops READINGS V
--@ then
--@ set gg.handler.bq.skipInvalidRows=true
--@ query SELECT ID FROM `DEPOT.READINGS`
--@ row [1]
--@ row [2]
--@ row [4]
