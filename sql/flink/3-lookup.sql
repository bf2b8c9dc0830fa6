-- Looks up each visit's user, as the table is at that moment.
CREATE TEMPORARY TABLE visits (user_id INT, proc_time AS PROCTIME()) WITH (
  'connector' = 'datagen',
  'fields.user_id.kind' = 'sequence', 'fields.user_id.start' = '19', 'fields.user_id.end' = '21'
);

CREATE TEMPORARY TABLE named_visits (user_id INT, name STRING, os STRING) WITH ('connector' = 'print');

INSERT INTO named_visits
SELECT v.user_id, u.name, JSON_VALUE(u.user_info, '$.device.os')
FROM visits AS v
LEFT JOIN doris.demo.users FOR SYSTEM_TIME AS OF v.proc_time AS u ON v.user_id = u.id;
