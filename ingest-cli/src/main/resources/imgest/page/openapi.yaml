openapi: 3.1.0
info:
  title: imgest
  version: "1"
  description: |
    The API of `imgest serve`. Paths are as the server's machine sees them. An answer may gain fields
    in a later release; a request with an unknown field is refused.

    The routes under /api take 64 requests at once, and answer 429 beyond that. A body may be 32 MiB,
    JSON 1 MiB, and a text 10,000 characters. A POST also takes its fields in the query string.
security:
  - {}
  - token: []
paths:
  /api/search:
    get:
      operationId: searchByTextOrPath
      summary: Finds the rows nearest to a text, or to a stored row. Give one of the two.
      parameters:
        - {name: text, in: query, schema: {type: string, maxLength: 10000}}
        - {name: path, in: query, description: The path of a row., schema: {type: string}}
        - $ref: "#/components/parameters/k"
        - $ref: "#/components/parameters/folder"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - $ref: "#/components/parameters/min_score"
        - $ref: "#/components/parameters/exact"
        - $ref: "#/components/parameters/all_parts"
        - $ref: "#/components/parameters/words"
        - $ref: "#/components/parameters/strong"
        - $ref: "#/components/parameters/where"
      responses:
        "200": {$ref: "#/components/responses/Hits"}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: search
      summary: Finds the rows nearest to one of a text, a stored row, a vector or an uploaded picture.
      parameters:
        - $ref: "#/components/parameters/k"
        - $ref: "#/components/parameters/folder"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - $ref: "#/components/parameters/min_score"
        - $ref: "#/components/parameters/exact"
        - $ref: "#/components/parameters/all_parts"
        - $ref: "#/components/parameters/words"
        - $ref: "#/components/parameters/strong"
        - $ref: "#/components/parameters/where"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                text: {type: string, maxLength: 10000}
                path: {type: string}
                vector: {$ref: "#/components/schemas/Vector"}
                k: {type: integer, minimum: 1, maximum: 1000}
                folder: {type: string}
                since: {type: string}
                until: {type: string}
                min_score: {type: number, minimum: -1, maximum: 1}
                exact: {type: boolean}
                all_parts: {type: boolean}
                words: {type: boolean}
                strong: {type: boolean}
                queries:
                  description: Texts to search for, in place of text. The answer then has results.
                  type: array
                  maxItems: 1000
                  items: {type: string, maxLength: 10000}
                where: {type: string}
          application/octet-stream: {schema: {$ref: "#/components/schemas/File"}}
          multipart/form-data: {schema: {$ref: "#/components/schemas/Form"}}
      responses:
        "200": {$ref: "#/components/responses/Hits"}
        default: {$ref: "#/components/responses/Error"}
  /api/embed:
    post:
      operationId: embed
      summary: Gives the unit vector of a text or a picture, as wide as the store.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [text]
              properties:
                text: {type: string, maxLength: 10000}
          application/octet-stream: {schema: {$ref: "#/components/schemas/File"}}
          multipart/form-data: {schema: {$ref: "#/components/schemas/Form"}}
      responses:
        "200":
          description: The vector.
          content:
            application/json:
              schema:
                type: object
                required: [dimension, embedding]
                properties:
                  dimension: {type: integer}
                  embedding: {$ref: "#/components/schemas/Vector"}
        default: {$ref: "#/components/responses/Error"}
  /api/rows:
    get:
      operationId: listRows
      summary: Lists a page of rows, in the order of their stored paths.
      parameters:
        - $ref: "#/components/parameters/folder"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - {name: files, in: query, description: Only one row of each video or document., schema: {type: boolean}}
        - {name: after, in: query, description: The "next" of the page before., schema: {type: string}}
        - $ref: "#/components/parameters/where"
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 500, default: 50}}
        - name: values
          in: query
          description: How many of each vector's first values to give, as embedding_start. It adds item_columns too.
          schema: {type: integer, minimum: 0, maximum: 16, default: 0}
      responses:
        "200":
          description: The page. On the last one, next is null.
          content:
            application/json:
              schema:
                type: object
                required: [rows, next]
                properties:
                  rows: {type: array, items: {$ref: "#/components/schemas/Row"}}
                  next: {type: [string, "null"]}
                  undated: {type: integer, description: As in a search.}
        default: {$ref: "#/components/responses/Error"}
  /api/columns:
    get:
      operationId: listColumns
      summary: Lists the columns besides the key and the vector.
      responses:
        "200":
          description: The columns, and whether a search by words has text to read.
          content:
            application/json:
              schema:
                type: object
                required: [columns, has_text]
                properties:
                  has_text: {type: boolean}
                  columns:
                    type: array
                    items:
                      type: object
                      properties:
                        name: {type: string}
                        type: {enum: [long, int, double, decimal, boolean, string, date, datetime]}
                        built_in: {type: boolean, description: Whether imgest itself fills it.}
        default: {$ref: "#/components/responses/Error"}
  /api/folders:
    get:
      operationId: listFolders
      summary: Lists the folders of the first 2,000,000 rows, from the deepest that holds them all.
      responses:
        "200":
          description: Up to 1,000 of them, the shallowest first.
          content:
            application/json:
              schema:
                type: object
                required: [folders]
                properties:
                  folders: {type: array, items: {type: string}}
        default: {$ref: "#/components/responses/Error"}
  /api/row:
    get:
      operationId: getRow
      summary: Gives one row, with its vector.
      parameters:
        - {name: path, in: query, required: true, schema: {type: string}}
      responses:
        "200":
          description: The row.
          content:
            application/json: {schema: {$ref: "#/components/schemas/Row", required: [embedding]}}
        default: {$ref: "#/components/responses/Error"}
  /api/thumbnail:
    get:
      operationId: getThumbnail
      summary: Gives a small JPEG of a file that has a row. Any other path is a 404.
      parameters:
        - {name: path, in: query, required: true, schema: {type: string}}
        - name: size
          in: query
          description: The longer side, at most.
          schema: {type: integer, minimum: 16, maximum: 1280, default: 320}
      responses:
        "200":
          description: The picture.
          content:
            image/jpeg: {schema: {$ref: "#/components/schemas/File"}}
        default: {$ref: "#/components/responses/Error"}
  /api/duplicates:
    get:
      operationId: listDuplicates
      summary: Lists groups of copies, largest first. The result is kept until a refresh.
      parameters:
        - name: min_score
          in: query
          description: Lists the groups that cosines of at least this join, of whatever kind.
          schema: {type: number, minimum: -1, maximum: 1}
        - {name: similar, in: query, description: Also lists pictures that only look alike., schema: {type: boolean}}
        - $ref: "#/components/parameters/folder"
        - {name: against, in: query, description: Only the groups with files both here and under folder., schema: {type: string}}
        - {name: keep, in: query, schema: {enum: [largest, oldest, newest]}}
        - {name: refresh, in: query, schema: {type: boolean, default: false}}
        - $ref: "#/components/parameters/where"
        - {name: offset, in: query, schema: {type: integer, minimum: 0, default: 0}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 200, default: 20}}
      responses:
        "200":
          description: A page of groups.
          content:
            application/json:
              schema:
                type: object
                required: [min_score, started_at, total, groups]
                properties:
                  min_score: {type: number}
                  started_at: {type: string, format: date-time}
                  search: {type: integer, description: Changes with each new search.}
                  stale: {type: boolean, description: Whether the table has changed since.}
                  total: {type: integer}
                  groups:
                    type: array
                    items:
                      type: object
                      required: [identical, score, size, paths]
                      properties:
                        identical: {type: boolean}
                        score: {type: number}
                        size: {type: integer}
                        paths: {type: array, items: {type: string}}
                        kind: {enum: [identical, copy, similar]}
                        confirmed: {type: boolean, description: False if some of its files could not be read.}
                        keep: {type: string, description: The key of the file to keep.}
                        spare: {type: array, items: {type: string}, description: The paths that can go if that one stays.}
                        files:
                          type: array
                          items:
                            type: object
                            properties:
                              key: {type: string}
                              path: {type: string}
                              file_size: {type: [integer, "null"]}
                              file_mtime_ms: {type: [integer, "null"]}
                              image_width: {type: [integer, "null"]}
                              image_height: {type: [integer, "null"]}
                              same_file_as: {type: [string, "null"]}
                              link: {type: boolean, description: Whether it is a symbolic link.}
                              stays: {type: boolean, description: "Whether it is never to be deleted: an archive's member, or a file under against."}
        "202":
          description: They are being looked for. Ask again, without refresh.
          content:
            application/json:
              schema:
                type: object
                properties:
                  min_score: {type: number}
                  started_at: {type: string, format: date-time}
        default: {$ref: "#/components/responses/Error"}
  /api/status:
    get:
      operationId: getStatus
      summary: Describes the store and the worker.
      responses:
        "200":
          description: The last four fields are left out while the store is out of reach.
          content:
            application/json:
              schema:
                type: object
                required: [store, ready, read_only, roots]
                properties:
                  store: {type: string}
                  ready: {type: boolean}
                  problem: {type: [string, "null"]}
                  text_search: {type: [boolean, "null"], description: Null until the model has loaded.}
                  read_only: {type: boolean}
                  roots: {type: array, items: {type: string}}
                  waiting_files: {type: integer}
                  run_id: {type: [string, "null"], description: The worker's run in progress.}
                  kind: {type: string}
                  rows: {type: integer}
                  dimension: {type: integer}
                  model: {type: [string, "null"]}
        default: {$ref: "#/components/responses/Error"}
  /api/runs:
    get:
      operationId: listRuns
      summary: Lists the records of runs on this store, newest first, without their failed files.
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 500, default: 20}}
      responses:
        "200":
          description: The records.
          content:
            application/json:
              schema:
                type: object
                required: [runs]
                properties:
                  runs: {type: array, items: {$ref: "#/components/schemas/Run"}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: startRun
      summary: Queues a run over the watched folders, or over one below them. It never deletes.
      description: Up to 8 runs wait. A server without --watch answers 403.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                path: {type: string}
                retry_failed: {type: boolean}
                reembed: {type: boolean}
      responses:
        "202":
          description: It is queued, and has a record.
          content:
            application/json:
              schema:
                type: object
                required: [run_id]
                properties:
                  run_id: {type: string}
        default: {$ref: "#/components/responses/Error"}
  /api/runs/{id}:
    get:
      operationId: getRun
      summary: Gives one run's record, with its first 1,000 failed files.
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: The record.
          content:
            application/json: {schema: {$ref: "#/components/schemas/Run", required: [failures]}}
        default: {$ref: "#/components/responses/Error"}
  /healthz:
    get:
      operationId: isAlive
      summary: Passes while the process answers, also when the store is away.
      security: []
      responses:
        "200": {$ref: "#/components/responses/Ok"}
        default: {$ref: "#/components/responses/Error"}
  /readyz:
    get:
      operationId: isReady
      summary: Passes once the model has been loaded, while the store answers. Otherwise 503.
      security: []
      responses:
        "200": {$ref: "#/components/responses/Ok"}
        default: {$ref: "#/components/responses/Error"}
  /metrics:
    get:
      operationId: getMetrics
      summary: Gives the metrics, for Prometheus.
      responses:
        "200":
          description: The text format.
          content:
            text/plain: {schema: {type: string}}
        default: {$ref: "#/components/responses/Error"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: Needed if the server was given one.}
  parameters:
    all_parts: {name: all_parts, in: query, description: "Every frame and page, and not only each file's best.", schema: {type: boolean}}
    strong: {name: strong, in: query, description: Leave out the hits that are not strong., schema: {type: boolean}}
    words: {name: words, in: query, description: "Search the rows' text for the words of text, by BM25.", schema: {type: boolean}}
    k: {name: k, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 10}}
    folder: {name: folder, in: query, description: Only rows under it., schema: {type: string}}
    since: {name: since, in: query, description: Only pictures taken from this date on., schema: {type: string}}
    until: {name: until, in: query, description: Only pictures taken up to its end., schema: {type: string}}
    min_score: {name: min_score, in: query, schema: {type: number, minimum: -1, maximum: 1}}
    exact: {name: exact, in: query, description: Compare with every row. Slower but misses nothing., schema: {type: boolean, default: false}}
    where: {name: where, in: query, description: "Only rows that pass, as in price < 100 AND category = 'pets'.", schema: {type: string}}
  responses:
    Ok:
      description: It passes.
      content:
        application/json:
          schema:
            type: object
            required: [status]
            properties:
              status: {const: ok}
    Hits:
      description: The best first.
      content:
        application/json:
          schema:
            type: object
            anyOf: [{required: [hits]}, {required: [results]}]
            properties:
              undated: {type: integer, description: The rows that since and until leave out for having no capture time.}
              results:
                type: array
                items:
                  type: object
                  required: [query, hits]
                  properties:
                    query: {type: string}
                    hits: {type: array, items: {$ref: "#/components/schemas/Row"}}
              hits: {type: array, items: {$ref: "#/components/schemas/Row", required: [score]}}
    Error:
      description: |
        400 a wrong field, 401 no token, 403 a foreign Host or Origin or a run that is not allowed,
        404 no such thing, 408 a slow upload whose place was needed, 409 a model that does not fit the
        store, 413 too large, 422 not a picture or beyond the model, 429 busy (see Retry-After),
        503 the store or the model is out of reach.
      content:
        application/json:
          schema:
            type: object
            required: [code, message]
            properties:
              code: {type: string, examples: [invalid_argument, busy, bad_image, store_unavailable]}
              message: {type: string, description: The cause and the remedy.}
  schemas:
    Vector: {type: array, items: {type: number}}
    File: {type: string, format: binary}
    Form:
      type: object
      description: One file, under any name.
      properties:
        image: {$ref: "#/components/schemas/File"}
    Row:
      type: object
      description: A value is null where the table has no column for it.
      required: [path]
      properties:
        path: {type: string}
        score: {type: number, description: "The cosine of a hit, or its BM25 in a search by words."}
        embedding: {$ref: "#/components/schemas/Vector"}
        embedding_start: {$ref: "#/components/schemas/Vector"}
        file_size: {type: [integer, "null"]}
        file_mtime_ms: {type: [integer, "null"]}
        content_hash: {type: [string, "null"]}
        image_width: {type: [integer, "null"]}
        image_height: {type: [integer, "null"]}
        image_format: {type: [string, "null"]}
        captured_at: {type: [string, "null"]}
        embedding_model: {type: [string, "null"]}
        key: {type: string, description: "The row's own key, if that is not its path."}
        id: {type: string, description: "Its id, if it came from a table that has them."}
        time: {type: number, description: The seconds into its video of a frame.}
        duration: {type: number, description: The seconds of that video.}
        page: {type: integer, description: "The number of a page, from 1."}
        pages: {type: integer, description: How many pages that document has.}
        match: {enum: [picture, words], description: "What a hit has matched by, in a store that has text."}
        strong: {type: boolean, description: "Whether its score is as high as those of true matches, if the model is calibrated."}
        marks: {type: array, items: {type: array, items: {type: integer}}, description: "Where each of those words starts and ends in the snippet, in UTF-16 units."}
        most_words: {type: boolean, description: Whether the snippet has over half of the words searched for.}
        item_columns: {type: object, description: "imgest's further columns. A page's text is cut short."}
        snippet: {type: string, description: Some text around the words that have matched.}
        columns: {type: object, description: "Its values in other columns, if it has any."}
    Run:
      type: object
      required: [format, run_id, origin, state, started_at, parameters, problems]
      properties:
        format: {const: 1}
        run_id: {type: string}
        origin: {type: string, examples: [command, workflow, worker, http, library]}
        state: {enum: [queued, running, succeeded, failed, stopped, interrupted]}
        store: {type: string}
        started_at: {type: string, format: date-time}
        updated_at: {type: string, format: date-time}
        ended_at: {type: [string, "null"], format: date-time}
        done: {type: integer}
        total: {type: integer, description: The files found to need work so far.}
        parameters: {type: object}
        scanned: {type: integer}
        embedded: {type: integer}
        reused: {type: integer}
        rows: {type: integer, description: "Rows written. Older records lack it."}
        updated: {type: integer}
        pages_without_text: {type: integer}
        flat: {type: integer}
        unchanged: {type: integer}
        skipped: {type: integer}
        failed: {type: integer}
        known_failed: {type: integer}
        missing: {type: integer}
        deleted: {type: integer}
        planned: {type: integer}
        skipped_by_kind: {type: object}
        seconds: {type: number}
        stage_seconds: {type: object}
        export: {type: string}
        problems: {type: array, items: {type: string}}
        warnings: {type: array, items: {type: string}, description: Records of release 0.1.0 lack it.}
        failures: {$ref: "#/components/schemas/Failures"}
        known_failures: {$ref: "#/components/schemas/Failures", description: The first 100 that failed before.}
    Failures:
      type: array
      items:
        type: object
        required: [path, reason]
        properties:
          path: {type: string}
          reason: {type: string}
