-- Whatever Oracle can index can be a key, whatever BigQuery allows in clustering.
CREATE TABLE kinds.bytes_key (id RAW(4) PRIMARY KEY, n NUMBER(3));
CREATE TABLE kinds.time_key (id TIMESTAMP(6) PRIMARY KEY, n NUMBER(3));
CREATE TABLE kinds.float_key (id BINARY_DOUBLE PRIMARY KEY, n NUMBER(3));
CREATE TABLE kinds.number_key (id NUMBER PRIMARY KEY, n NUMBER(3));
CREATE TABLE kinds.text_key (id VARCHAR2(9) PRIMARY KEY, n NUMBER(3));
CREATE TABLE kinds.padded_key (id CHAR(5) PRIMARY KEY, n NUMBER(3));
INSERT INTO kinds.bytes_key VALUES (HEXTORAW('00FF1000'), 1), (HEXTORAW('80'), 2);
INSERT INTO kinds.time_key VALUES (TIMESTAMP '2024-05-01 08:00:00.100200', 1), (TIMESTAMP '2024-05-01 08:00:00.100300', 2);
INSERT INTO kinds.float_key VALUES (BINARY_DOUBLE_NAN, 1), (0.1d, 2);
INSERT INTO kinds.number_key VALUES (-0.000000000000000000001, 1), (99999999999999999999999999999999999999, 2);
-- Java orders these two one way, and BigQuery the other.
INSERT INTO kinds.text_key VALUES ('～', 1), ('🚐', 2);
INSERT INTO kinds.padded_key VALUES ('K1', 1), (' K1', 2);
COMMIT;
--@ then
UPDATE kinds.bytes_key SET n = n + 10;
UPDATE kinds.time_key SET n = n + 10;
UPDATE kinds.float_key SET n = n + 10;
UPDATE kinds.number_key SET n = n + 10;
UPDATE kinds.text_key SET n = n + 10;
UPDATE kinds.padded_key SET n = n + 10;
DELETE FROM kinds.bytes_key WHERE n = 11;
