-- The source keeps its names, and the meta columns give way.
--@ set gg.handler.bq.auditLogMode=true
CREATE TABLE depot.staff (id NUMBER(9) PRIMARY KEY, optype VARCHAR2(9), position VARCHAR2(9));
INSERT INTO depot.staff VALUES (1, 'manual', 'driver');

--@ query SELECT OPTYPE, `POSITION`, _optype, LENGTH(_position) AS digits FROM `DEPOT.STAFF`
--@ row ["manual", "driver", "I", 20]
