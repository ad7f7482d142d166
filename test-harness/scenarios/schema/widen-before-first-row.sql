-- The mirror was made for a transaction that rolled back, so only the DDL tells of the wider type.
CREATE TABLE depot.fees (id NUMBER(9) PRIMARY KEY, fee NUMBER(9));
INSERT INTO depot.fees VALUES (1, 1);
ROLLBACK;
ALTER TABLE depot.fees MODIFY fee NUMBER(12,2);
INSERT INTO depot.fees VALUES (1, 1.25);
