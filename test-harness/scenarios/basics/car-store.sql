-- A day at a car-parts store. `./trailbridge demo` replays this script.
CREATE TABLE car_store.customers (
  customer_id NUMBER(9) PRIMARY KEY,
  name        VARCHAR2(40),
  city        VARCHAR2(40),
  joined      DATE
);
CREATE TABLE car_store.orders (
  order_id    NUMBER(9) PRIMARY KEY,
  customer_id NUMBER(9),
  part        VARCHAR2(40),
  quantity    NUMBER(5),
  amount      NUMBER(10,2),
  status      VARCHAR2(10)
);

INSERT INTO car_store.customers VALUES (1, 'Harbour Taxis', 'Bergen', DATE '2025-03-14');
INSERT INTO car_store.customers VALUES (2, 'Côte Motors', 'Lyon', DATE '2025-11-02');
INSERT INTO car_store.orders VALUES (101, 1, 'Brake pads', 4, 159.96, 'open');
INSERT INTO car_store.orders VALUES (102, 2, 'Headlamp', 1, 84.25, 'open');
INSERT INTO car_store.orders VALUES (103, 2, 'Wiper blade', 2, 23.98, 'open');
COMMIT;

-- GoldenGate logs only the key and the changed columns of an update.
UPDATE car_store.orders SET status = 'shipped' WHERE order_id = 101;
DELETE FROM car_store.orders WHERE order_id = 103;
COMMIT;

-- A mistake, taken back.
DELETE FROM car_store.orders;
ROLLBACK;

-- A new key: the columns that the trail leaves out must follow the row.
UPDATE car_store.orders SET order_id = 202 WHERE order_id = 102;
COMMIT;

ALTER TABLE car_store.customers ADD tier VARCHAR2(10) DEFAULT 'standard';
UPDATE car_store.customers SET tier = 'fleet' WHERE customer_id = 1;
INSERT INTO car_store.orders VALUES (104, 1, 'Winter tyre', 8, 1039.92, 'open');
COMMIT;

--@ query SELECT ORDER_ID, PART, STATUS FROM `CAR_STORE.ORDERS` ORDER BY ORDER_ID
--@ row [101, "Brake pads", "shipped"]
--@ row [104, "Winter tyre", "open"]
--@ row [202, "Headlamp", "open"]
