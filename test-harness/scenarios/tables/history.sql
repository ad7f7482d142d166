-- One whole version for each key and source transaction.
--@ set trailbridge.table.DEPOT.DRIVERS.history=true
CREATE TABLE depot.drivers (id NUMBER(9) PRIMARY KEY, van VARCHAR2(9), shift VARCHAR2(9));
INSERT INTO depot.drivers VALUES (1, 'red', 'early');
COMMIT;
--@ then
UPDATE depot.drivers SET van = 'blue';
UPDATE depot.drivers SET van = 'white';
COMMIT;
UPDATE depot.drivers SET shift = 'late';

--@ query SELECT VAN, SHIFT, _valid_from, _valid_to FROM `DEPOT.DRIVERS_history`
--@ row ["red", "early", "2026-01-01T00:00:00Z", "2026-01-01T00:00:01Z"]
--@ row ["white", "early", "2026-01-01T00:00:01Z", "2026-01-01T00:00:02Z"]
--@ row ["white", "late", "2026-01-01T00:00:02Z", null]
