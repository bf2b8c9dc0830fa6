-- Upserts a stream of images into a table that `imgest run` has made, until it is stopped.
-- Here the stream is text files of one path a line, which are moved into a folder. Any source will do.
CREATE TEMPORARY TABLE paths (path STRING) WITH (
  'connector' = 'filesystem',
  'path' = 'file:///var/spool/imgest',
  'format' = 'raw',
  'source.monitor-interval' = '1s'
);

-- For a table of two columns, keep only images and embedding.
INSERT INTO doris.demo.images (
  images, embedding, file_size, file_mtime_ms, content_hash,
  image_width, image_height, image_format, captured_at, embedding_model
)
SELECT
  f.info.images, f.embedding, f.info.file_size, f.info.file_mtime_ms, f.info.content_hash,
  f.info.image_width, f.info.image_height, f.info.image_format, f.info.captured_at, f.info.embedding_model
FROM (SELECT EMBED_IMAGE(path) AS embedding, IMAGE_INFO(path) AS info FROM paths) AS f
WHERE f.embedding IS NOT NULL;
