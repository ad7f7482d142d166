-- A deleted row keeps its last values wherever the batches are cut, and a key can come back.
--@ set gg.handler.bq.includeDeletedColumn=true
--@ set gg.handler.bq.bucket=staging
CREATE TABLE depot.vans (id NUMBER(9) PRIMARY KEY, plate VARCHAR2(10), km NUMBER(9));
INSERT INTO depot.vans VALUES (1, 'AB 1', 10);
INSERT INTO depot.vans VALUES (2, 'AB 2', 20);
INSERT INTO depot.vans VALUES (3, 'AB 3', 30);
COMMIT;
UPDATE depot.vans SET km = 11 WHERE id = 1;
COMMIT;
DELETE FROM depot.vans WHERE id IN (1, 2);
INSERT INTO depot.vans VALUES (4, 'AB 4', 40);
DELETE FROM depot.vans WHERE id = 4;
COMMIT;
INSERT INTO depot.vans (id, plate) VALUES (2, 'CD 2');
UPDATE depot.vans SET id = 5 WHERE id = 3;

--@ query SELECT ID, PLATE, KM, deleted FROM `DEPOT.VANS`
--@ row [1, "AB 1", 11, "true"]
--@ row [2, "CD 2", null, "false"]
--@ row [3, "AB 3", 30, "true"]
--@ row [4, "AB 4", 40, "true"]
--@ row [5, "AB 3", 30, "false"]
