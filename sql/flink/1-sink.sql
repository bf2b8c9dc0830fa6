-- Writes 20 generated users to the table demo.users of the saved catalog doris.
CREATE TEMPORARY TABLE generated (id INT, score INT) WITH (
  'connector' = 'datagen',
  'fields.id.kind' = 'sequence', 'fields.id.start' = '1', 'fields.id.end' = '20',
  'fields.score.min' = '0', 'fields.score.max' = '100'
);

INSERT INTO doris.demo.users
SELECT
  id,
  'user ' || CAST(id AS STRING) AS name,
  score,
  JSON_OBJECT(
    'age' VALUE 20 + id,
    'device' VALUE JSON_OBJECT('os' VALUE IF(MOD(id, 2) = 0, CAST('iOS' AS STRING), 'Android'))
  ) AS user_info
FROM generated;
