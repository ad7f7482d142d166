-- Each change reaches rows that the trail never mentions again, in order with the data.
CREATE TABLE depot.parts (id NUMBER(9) PRIMARY KEY, nme VARCHAR2(9), price NUMBER(5));
INSERT INTO depot.parts VALUES (1, 'belt', 12), (2, 'hose', 7);
ALTER TABLE depot.parts ADD (active CHAR(1) DEFAULT 'Y' NOT NULL, colour VARCHAR2(9));
INSERT INTO depot.parts VALUES (3, 'cap', 2, 'N', 'green');
ALTER TABLE depot.parts RENAME COLUMN nme TO name;
UPDATE depot.parts SET name = 'pipe' WHERE id = 2;
--@ then
ALTER TABLE depot.parts MODIFY (price NUMBER(9,2), name VARCHAR2(40));
CREATE INDEX depot.parts_by_name ON depot.parts (name);
COMMENT ON TABLE depot.parts IS 'Spares';
UPDATE depot.parts SET price = 2.25 WHERE id = 3;
--@ then
-- No row follows this one.
ALTER TABLE depot.parts ADD weight NUMBER(4,1) DEFAULT 0.5;
