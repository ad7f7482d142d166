-- An existing table's types win, and its own columns and rows are left alone.
--@ bigquery CREATE SCHEMA `DEPOT`
--@ bigquery CREATE TABLE `DEPOT.FUEL` (ID NUMERIC, PRICE STRING, BOUGHT TIMESTAMP, checked BOOL)
--@ bigquery INSERT INTO `DEPOT.FUEL` (ID, PRICE, checked) VALUES (1, 'old', TRUE), (9, 'other', TRUE)
--@ differs because the table has a row of its own
CREATE TABLE depot.fuel (id NUMBER(9) PRIMARY KEY, price NUMBER(5,2), bought DATE);
INSERT INTO depot.fuel VALUES (2, 1.75, DATE '2025-06-01');

--@ query SELECT ID, PRICE, BOUGHT, checked FROM `DEPOT.FUEL`
--@ row [1, "old", null, "true"]
--@ row [2, "1.75", "2025-06-01T00:00:00Z", null]
--@ row [9, "other", null, "true"]
