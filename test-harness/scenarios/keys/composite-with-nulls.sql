-- Part of a key changes, and NULL in a key matches NULL.
CREATE TABLE depot.stock (site VARCHAR2(5), shelf NUMBER(5), qty NUMBER(9), UNIQUE (site, shelf));
INSERT INTO depot.stock VALUES ('north', NULL, 1);
INSERT INTO depot.stock VALUES ('north', 1, 2);
INSERT INTO depot.stock VALUES (NULL, 1, 3);
INSERT INTO depot.stock VALUES ('south', NULL, 4);
COMMIT;
--@ then
UPDATE depot.stock SET qty = 10 WHERE qty = 1;
UPDATE depot.stock SET shelf = 2 WHERE qty = 2;
COMMIT;
UPDATE depot.stock SET site = 'east' WHERE qty = 3;
DELETE FROM depot.stock WHERE qty = 4;
UPDATE depot.stock SET site = NULL WHERE qty = 2;
