-- Rounding would merge these two rows, so consent does not cover it.
--@ set gg.handler.bq.adjustScale=true
CREATE TABLE depot.ticks (at TIMESTAMP(9) PRIMARY KEY, n NUMBER(1));
INSERT INTO depot.ticks VALUES (TIMESTAMP '2024-05-01 08:00:00.000000100', 1), (TIMESTAMP '2024-05-01 08:00:00.000000200', 2);
--@ stops TICKS AT
--@ then
--@ set trailbridge.table.DEPOT.TICKS.type.AT=STRING
--@ stops TICKS Rebuild
--@ then
--@ bigquery DROP TABLE `DEPOT.TICKS`
--@ query SELECT COUNT(DISTINCT `AT`) AS n FROM `DEPOT.TICKS`
--@ row [2]
