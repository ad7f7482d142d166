-- Two names that BigQuery would take for one stop Replicat, until one is renamed.
CREATE TABLE depot.rates (id NUMBER(9) PRIMARY KEY, "Rate" NUMBER(9), rate NUMBER(9));
INSERT INTO depot.rates VALUES (1, 2, 3);
--@ stops Rate RATE name.
--@ then
--@ set trailbridge.table.DEPOT.RATES.name.Rate=old_rate
--@ query SELECT old_rate, RATE FROM `DEPOT.RATES`
--@ row [2, 3]
