-- Nothing is rounded without consent. The remedy works on the table that exists by then.
CREATE TABLE depot.laps (id NUMBER(9) PRIMARY KEY, ended TIMESTAMP(9), part NUMBER);
INSERT INTO depot.laps VALUES (1, TIMESTAMP '2024-01-01 00:00:00.000001', 0.5);
COMMIT;
--@ then
INSERT INTO depot.laps VALUES (2, TIMESTAMP '2024-12-31 23:59:59.999999999', 2/3);
--@ stops LAPS ENDED adjustScale
--@ query SELECT ID FROM `DEPOT.LAPS`
--@ row [1]
--@ then
--@ set gg.handler.bq.adjustScale=true
--@ query SELECT ENDED, PART FROM `DEPOT.LAPS` WHERE ID = 2
--@ row ["2024-12-31T23:59:59.999999", 0.66666666666666666666666666666666666667]
