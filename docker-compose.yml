# One Doris FE and one BE, to try imgest with. Data is lost on `docker compose down`.
#
#   docker compose up -d --wait
#   ./imgest run examples/images --store 'doris://root@127.0.0.1/demo/images?be=127.0.0.1'
#
# With a worker that ingests the volume image_data, and shows it at http://127.0.0.1:8080:
#
#   export IMGEST_TOKEN=$(openssl rand -hex 16)
#   docker compose --profile worker up -d --build --wait
#
# The host needs `sysctl -w vm.max_map_count=2000000`. `be=` is there because the FE names the BE by
# its address in this network, which Docker Desktop does not route.

x-frontends: &frontends fe1:172.28.90.2:9010

services:
  fe:
    image: apache/doris:fe-${DORIS_VERSION:-4.1.4.1}
    environment:
      FE_SERVERS: *frontends
      FE_ID: "1"
    # The image's own entry point, after cutting the FE's heap from 8 GB to 2. Without the last flag,
    # its JVM dies on some hosts with cgroup v2.
    entrypoint:
      - bash
      - -c
      - >-
        sed -i 's/-Xmx8192m/-Xmx2048m/; s/-Xms8192m/-Xms2048m -XX:-UseContainerSupport/'
        /opt/apache-doris/fe/conf/fe.conf && exec bash init_fe.sh
    # root has no password, so the ports stay on loopback.
    ports:
      - 127.0.0.1:8030:8030
      - 127.0.0.1:9030:9030
    networks:
      doris:
        ipv4_address: 172.28.90.2
    # Healthy once the BE has reported its disk. It is alive earlier, but takes no table yet.
    healthcheck:
      test: mysql -h 127.0.0.1 -P 9030 -u root -e 'SHOW BACKENDS\G' | grep -q 'TotalCapacity. [1-9]'
      interval: 5s
      start_period: 5m

  be:
    image: apache/doris:be-${DORIS_VERSION:-4.1.4.1}
    depends_on:
      - fe
    environment:
      FE_SERVERS: *frontends
      BE_ADDR: 172.28.90.3:9050
    ports:
      - 127.0.0.1:8040:8040
    networks:
      doris:
        ipv4_address: 172.28.90.3

  worker:
    profiles: [worker]
    image: imgest:cpu
    build:
      context: .
      target: cpu
    depends_on:
      fe:
        condition: service_healthy
    environment:
      IMGEST_STORE: doris://root@172.28.90.2/demo/images
      IMGEST_DIM: "4096"
      IMGEST_TOKEN:
      HF_ENDPOINT:
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - image_data:/image_data
      - output_image:/output_image
      - model_cache:/cache
      - worker_data:/data
    read_only: true
    # Native libraries are unpacked here.
    tmpfs:
      - /tmp:exec
    stop_grace_period: 30s
    restart: unless-stopped
    networks:
      doris:
        ipv4_address: 172.28.90.4

volumes:
  image_data:
  output_image:
  model_cache:
  worker_data:

networks:
  doris:
    ipam:
      config:
        - subnet: 172.28.90.0/24
