-- A dropped column stays, and is NULL in new rows.
CREATE TABLE depot.suppliers (id NUMBER(9) PRIMARY KEY, fax VARCHAR2(9) NOT NULL, city VARCHAR2(9));
INSERT INTO depot.suppliers VALUES (1, '555', 'Oslo');
ALTER TABLE depot.suppliers DROP COLUMN fax;
INSERT INTO depot.suppliers VALUES (2, 'Lima');
UPDATE depot.suppliers SET city = 'Bern' WHERE id = 1;

--@ query SELECT ID, FAX FROM `DEPOT.SUPPLIERS`
--@ row [1, "555"]
--@ row [2, null]
