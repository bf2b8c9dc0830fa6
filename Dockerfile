# docker build -t imgest:cpu .
# checkout: the zip's Dockerfile leaves out the marked stages, and copies the unpacked zip.
# docker build -t imgest:cuda --target cuda .

FROM maven:3.9-eclipse-temurin-17 AS source
WORKDIR /source
COPY . .

FROM source AS build-cpu
RUN --mount=type=cache,target=/root/.m2,sharing=locked ./imgest --version

FROM source AS build-cuda
RUN --mount=type=cache,target=/root/.m2,sharing=locked IMGEST_CUDA=1 ./imgest --version
# /checkout

FROM eclipse-temurin:17-jre-noble AS runtime
# Nothing is written outside the volumes and /tmp, so the root file system may be read-only.
ENV LANG=C.UTF-8
ENV LC_ALL=C.UTF-8
ENV HF_HOME=/cache/huggingface
ENV XDG_CACHE_HOME=/cache
ENV DJL_CACHE_DIR=/cache/djl
ENV XDG_DATA_HOME=/data
ENV XDG_STATE_HOME=/data/state
ENV XDG_CONFIG_HOME=/data/config
ENV IMGEST_HOST=0.0.0.0
ENV IMGEST_PORT=8080
# LibreOffice converts office files, and the font draws the Chinese of PDFs that embed none.
RUN apt-get update -q \
    && apt-get install -qy --no-install-recommends libreoffice-writer libreoffice-impress fonts-wqy-zenhei \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --user-group --no-create-home imgest \
    && install -d -o imgest -g imgest /cache /data /image_data /output_image \
    && ln -s /opt/imgest/bin/imgest /usr/local/bin/imgest
VOLUME ["/cache", "/data"]
WORKDIR /data
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=5s --start-period=1m CMD ["/opt/imgest/bin/healthcheck"]
ENTRYPOINT ["/opt/imgest/bin/imgest"]
CMD ["serve", "--watch", "/image_data"]

# checkout
FROM nvidia/cuda:12.8.1-base-ubuntu24.04 AS cuda-runtime

FROM runtime AS cuda
# DJL finds the GPU through libcudart, and then downloads PyTorch into /cache.
COPY --from=cuda-runtime /usr/local/cuda-12.8/targets/x86_64-linux/lib/ /usr/local/cuda/lib64/
ENV LD_LIBRARY_PATH=/usr/local/cuda/lib64
ENV NVIDIA_VISIBLE_DEVICES=all
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
COPY --from=build-cuda /source/ingest-cli/target/dist/imgest /opt/imgest
# The first start archives the classes, for this JDK and this place.
RUN rm -f /opt/imgest/lib/*.jsa && XDG_CACHE_HOME=/tmp/cache DJL_CACHE_DIR=/tmp/cache imgest --version && rm -rf /tmp/cache
USER 10001:10001
# /checkout

FROM runtime AS cpu
COPY --from=build-cpu /source/ingest-cli/target/dist/imgest /opt/imgest
RUN rm -f /opt/imgest/lib/*.jsa && XDG_CACHE_HOME=/tmp/cache DJL_CACHE_DIR=/tmp/cache imgest --version && rm -rf /tmp/cache
USER 10001:10001
