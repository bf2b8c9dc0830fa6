# The three operators as steps of Argo Workflows.
#
#   argo template create argo-image-ingest.yaml
#   argo submit --from workflowtemplate/image-ingest -p image=YOUR_REGISTRY/imgest
#
# It needs four claims: the images, the output, the model cache, and imgest's own data. The optional
# secret imgest-catalogs holds files such as NAME.json, and doris holds a password.
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: image-ingest
spec:
  entrypoint: image-ingest
  arguments:
    parameters:
      - {name: image, value: "imgest:cpu"}
      - {name: data_path, value: /image_data}
      - {name: table_name, value: test_only_image}
      - {name: doris_compute_id, value: ""}
      - {name: store, value: ""}
      - {name: model, value: ""}
      - {name: device, value: ""}
      - {name: threads, value: ""}
      - {name: batch_size, value: ""}
      - {name: dim, value: "4096"}
      - {name: max_failed, value: "0"}
      - {name: export_path, value: /output_image}
  securityContext:
    runAsNonRoot: true
    # This is the image's user. Argo's own containers need it too, since their image runs as root.
    runAsUser: 10001
    runAsGroup: 10001
    fsGroup: 10001
    fsGroupChangePolicy: OnRootMismatch
  volumeClaimTemplates:
    - metadata:
        name: manifests
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 1Gi
  volumes:
    - {name: images, persistentVolumeClaim: {claimName: image-data, readOnly: true}}
    - {name: output, persistentVolumeClaim: {claimName: output-image}}
    - {name: cache, persistentVolumeClaim: {claimName: imgest-cache}}
    - {name: data, persistentVolumeClaim: {claimName: imgest-data}}
    - {name: catalogs, secret: {secretName: imgest-catalogs, optional: true}}

  templates:
    - name: image-ingest
      steps:
        - - {name: load, template: file-metadata-loader}
        - - {name: ingest, template: multimodal-ingest}
        - - {name: export, template: data-exporter}

    - name: file-metadata-loader
      container:
        image: "{{workflow.parameters.image}}"
        command: [imgest, workflow, step, file_metadata_loader]
        args:
          - "--set=data_path={{workflow.parameters.data_path}}"
          - --output=/manifests/files.jsonl
        volumeMounts: &mounts
          - {name: manifests, mountPath: /manifests}
          - {name: images, mountPath: /image_data, readOnly: true}
          - {name: output, mountPath: /output_image}
          - {name: cache, mountPath: /cache}
          - {name: data, mountPath: /data}
          - {name: catalogs, mountPath: /config/imgest/catalogs, readOnly: true}

    - name: multimodal-ingest
      retryStrategy: &retries
        limit: "2"
        retryPolicy: Always
      container:
        image: "{{workflow.parameters.image}}"
        command: [imgest, workflow, step, multimodal_ingest]
        args:
          - "--set=table_name={{workflow.parameters.table_name}}"
          - "--set=doris_compute_id={{workflow.parameters.doris_compute_id}}"
          - "--set=store={{workflow.parameters.store}}"
          - "--set=model={{workflow.parameters.model}}"
          - "--set=device={{workflow.parameters.device}}"
          - "--set=threads={{workflow.parameters.threads}}"
          - "--set=batch_size={{workflow.parameters.batch_size}}"
          - "--set=dim={{workflow.parameters.dim}}"
          - "--set=max_failed={{workflow.parameters.max_failed}}"
          - --input=/manifests/files.jsonl
          - --output=/manifests/ingested.jsonl
        env: &environment
          - {name: XDG_CONFIG_HOME, value: /config}
          - name: DORIS_PASSWORD
            valueFrom:
              secretKeyRef: {name: doris, key: password, optional: true}
        volumeMounts: *mounts

    - name: data-exporter
      retryStrategy: *retries
      container:
        image: "{{workflow.parameters.image}}"
        command: [imgest, workflow, step, data_exporter]
        args:
          - "--set=export_path={{workflow.parameters.export_path}}"
          - --input=/manifests/ingested.jsonl
        env: *environment
        volumeMounts: *mounts
