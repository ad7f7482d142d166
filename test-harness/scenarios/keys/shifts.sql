-- One statement may double a key for a moment. Only what existed before tells that from a chain.
CREATE TABLE depot.stops (seq NUMBER(9) PRIMARY KEY, place VARCHAR2(10));
INSERT INTO depot.stops SELECT LEVEL, 'stop ' || LEVEL FROM dual CONNECT BY LEVEL <= 4;
COMMIT;
--@ then
UPDATE depot.stops SET seq = seq + 1;
COMMIT;
--@ then
UPDATE depot.stops SET seq = 7 - seq;
COMMIT;
UPDATE depot.stops SET seq = seq - 1;
COMMIT;
--@ then
-- These look like the start of a shift, but are one row moving twice.
UPDATE depot.stops SET seq = 5 WHERE seq = 4;
UPDATE depot.stops SET seq = 6 WHERE seq = 5;
