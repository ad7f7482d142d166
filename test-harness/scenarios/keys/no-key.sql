-- Equal rows are counted. A large object never identifies a row, and is not lost either.
CREATE TABLE depot.fills (pump VARCHAR2(5), litres NUMBER(5,1));
CREATE TABLE depot.memos (tag VARCHAR2(5), body CLOB);
INSERT INTO depot.fills SELECT 'one', 40 FROM dual CONNECT BY LEVEL <= 4;
INSERT INTO depot.fills VALUES (NULL, NULL), (NULL, NULL);
INSERT INTO depot.memos VALUES ('a', EMPTY_CLOB()), ('b', 'stays');
UPDATE depot.memos SET body = 'written later' WHERE tag = 'a';
COMMIT;
--@ then
UPDATE depot.fills SET litres = 41 WHERE pump = 'one' AND ROWNUM = 1;
DELETE FROM depot.fills WHERE litres = 40 AND ROWNUM = 1;
COMMIT;
DELETE FROM depot.fills WHERE pump IS NULL AND ROWNUM = 1;
INSERT INTO depot.fills VALUES ('one', 41);
UPDATE depot.memos SET tag = 'c' WHERE tag = 'b';
