-- A mirror has one owner.
CREATE TABLE depot.routes (id NUMBER(9) PRIMARY KEY);
INSERT INTO depot.routes VALUES (1);
--@ then
--@ set gg.handler.bq.pipeline=intruder
--@ stops ROUTES one writer
