-- Each way to log a key change. The step that stops loses nothing.
--@ set gg.handler.bq.auditLogMode=true
--@ set gg.handler.bq.pkUpdateHandling=abend
--@ images full
CREATE TABLE depot.lines (ord NUMBER(9), line NUMBER(3), qty NUMBER(3), PRIMARY KEY (ord, line));
INSERT INTO depot.lines VALUES (7, 1, 5);
COMMIT;
UPDATE depot.lines SET line = 2;
COMMIT;
--@ stops LINES pkUpdateHandling
--@ then
--@ set gg.handler.bq.pkUpdateHandling=update
--@ query SELECT optype, LINE FROM `DEPOT.LINES` ORDER BY _sequence
--@ row ["I", 1]
--@ row ["U", 2]
--@ then
--@ set gg.handler.bq.pkUpdateHandling=delete-insert
UPDATE depot.lines SET line = 3;
--@ query SELECT optype, LINE, QTY FROM `DEPOT.LINES` ORDER BY _sequence
--@ row ["I", 1, 5]
--@ row ["U", 2, 5]
--@ row ["D", 2, 5]
--@ row ["I", 3, 5]
