-- The table of the first three examples. Run this in Doris, not in Flink.
CREATE TABLE demo.users (
  id INT,
  name STRING,
  score INT,
  user_info JSON
)
UNIQUE KEY(id)
DISTRIBUTED BY HASH(id) BUCKETS 4
PROPERTIES ("replication_num" = "1");
