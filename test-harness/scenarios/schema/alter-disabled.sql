-- A new column is never dropped in silence.
--@ set gg.handler.bq.enableAlter=false
CREATE TABLE depot.tools (id NUMBER(9) PRIMARY KEY);
INSERT INTO depot.tools VALUES (1);
COMMIT;
--@ then
ALTER TABLE depot.tools ADD owner VARCHAR2(9);
INSERT INTO depot.tools VALUES (2, 'garage');
--@ stops TOOLS OWNER enableAlter
--@ then
--@ bigquery ALTER TABLE `DEPOT.TOOLS` ADD COLUMN OWNER STRING
