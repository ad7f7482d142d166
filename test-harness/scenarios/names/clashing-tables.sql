-- Two tables that BigQuery would give one name never share a mirror.
CREATE TABLE depot.log$1 (id NUMBER(9) PRIMARY KEY);
CREATE TABLE depot.log#1 (id NUMBER(9) PRIMARY KEY);
INSERT INTO depot.log$1 VALUES (1);
--@ query SELECT ID FROM `DEPOT.LOG_1`
--@ row [1]
--@ differs because the second table has no mirror
--@ then
INSERT INTO depot.log#1 VALUES (2);
--@ stops LOG$1 LOG#1 TARGET
--@ query SELECT ID FROM `DEPOT.LOG_1`
--@ row [1]
