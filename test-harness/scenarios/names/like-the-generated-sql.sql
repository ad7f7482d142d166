-- Names that the generated statements use themselves, and names and defaults that read as SQL.
--@ set trailbridge.table.DEPOT.*.history=true
CREATE TABLE depot.t (t VARCHAR2(20) PRIMARY KEY, s NUMBER(1), o NUMBER(1), op NUMBER(1), c0 NUMBER(1), "%s'#" NUMBER(1));
INSERT INTO depot.t VALUES ('\'' OR TRUE --', 1, 2, 3, 4, 5), ('%1$s%5$s', 1, 2, 3, 4, 5);
ALTER TABLE depot.t ADD "x' = 1 #" VARCHAR2(30) DEFAULT '%s\''; DROP TABLE t; --';
UPDATE depot.t SET t = t || '`', s = 2;
ALTER TABLE depot.t RENAME COLUMN "%s'#" TO "%d = 'x'";
UPDATE depot.t SET op = 0;
