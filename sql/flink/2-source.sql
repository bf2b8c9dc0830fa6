-- Reads that table, and prints a field of its JSON.
CREATE TEMPORARY TABLE devices (id INT, name STRING, os STRING) WITH ('connector' = 'print');

INSERT INTO devices
SELECT id, name, JSON_VALUE(user_info, '$.device.os') FROM doris.demo.users;
