-- A setting that spells one column leaves its twin in another letter case alone.
--@ set trailbridge.table.DEPOT.BINS.name.size=size_code
--@ set trailbridge.table.DEPOT.BINS.type.size=STRING
--@ differs one column has another name
CREATE TABLE depot.bins (id NUMBER(9) PRIMARY KEY, "size" NUMBER(9), "SIZE" NUMBER(9));
INSERT INTO depot.bins VALUES (1, 7, 40);
--@ query SELECT CONCAT(size_code, '!'), SIZE + 1 FROM `DEPOT.BINS`
--@ row ["7!", 41]
