-- Other changes at the same positions are refused, until they are declared a later trail.
CREATE TABLE car_store.orders (order_id NUMBER(9) PRIMARY KEY, customer_id NUMBER(9), part VARCHAR2(40),
  quantity NUMBER(5), amount NUMBER(10,2), status VARCHAR2(10));
INSERT INTO car_store.orders (order_id) VALUES (1);
COMMIT;
--@ then
--@ input ../basics/car-store.sql
--@ stops trailEpoch
--@ then
--@ input ../basics/car-store.sql
--@ set gg.handler.bq.trailEpoch=1
--@ differs because the first trail's row is still there
--@ query SELECT ORDER_ID FROM `CAR_STORE.ORDERS`
--@ row [1]
--@ row [101]
--@ row [104]
--@ row [202]
