# Embeds the images of a folder into a vector table, and exports their rows.
#
#   imgest workflow run image-ingest.yaml --set data_path=IN --set export_path=OUT --set store=DIR
#
# Fill the values in here, or give them with --set. An empty one takes its default.
format: 1
name: image ingest
steps:
  - operator: file_metadata_loader
    parameters:
      data_path:          # the image folder

  - operator: multimodal_ingest
    parameters:
      table_name: test_only_image
      doris_compute_id:   # a name from `imgest catalog list`; by default the only one
      store:              # or, with no server, a folder
      model:              # by default the store's own, else imgest's
      device:             # auto, cpu or gpu
      threads:
      batch_size:
      dim: 4096           # empty takes the store's width, else the model's
      max_failed: 0       # how many files may fail: a number, or a share such as 1%

  - operator: data_exporter
    parameters:
      export_path:        # the output folder; each run gets a subfolder
