-- A table that already has a key twice is refused, and accepted once it is cleaned.
--@ bigquery CREATE SCHEMA `DEPOT`
--@ bigquery CREATE TABLE `DEPOT.KEYS` (ID INT64, V STRING)
--@ bigquery INSERT INTO `DEPOT.KEYS` (ID, V) VALUES (1, 'a'), (1, 'b')
CREATE TABLE depot.keys (id NUMBER(9) PRIMARY KEY, v VARCHAR2(9));
INSERT INTO depot.keys VALUES (1, 'c');
--@ stops KEYS
--@ then
--@ bigquery DELETE FROM `DEPOT.KEYS` WHERE V = 'b'
