-- A new column takes neither the type nor the values of a dropped one that had its name.
--@ set trailbridge.table.DEPOT.BINS.history=true
CREATE TABLE depot.bins (id NUMBER(9) PRIMARY KEY, code NUMBER(9), body VARCHAR2(9));
INSERT INTO depot.bins VALUES (1, 7, 'old');
ALTER TABLE depot.bins DROP COLUMN code;
ALTER TABLE depot.bins ADD code VARCHAR2(9) DEFAULT '007';
ALTER TABLE depot.bins RENAME COLUMN body TO text;
INSERT INTO depot.bins (id, code) VALUES (2, 'x');

--@ query SELECT CODE, CODE_dropped FROM `DEPOT.BINS_history`
--@ row ["007", 7]
--@ row ["x", null]
