# Daybit on a Citus coordinator with two workers, and Redis, at http://127.0.0.1:8080. docs/citus.md explains it.
#
#   docker compose -f compose.citus.yaml up --build
#   docker compose -f compose.citus.yaml exec daybit daybit keys create
#   docker compose -f compose.citus.yaml exec daybit daybit doctor
#
# Before the first start, you can set DAYBIT_API_KEY, DAYBIT_TIME_ZONE, and POSTGRES_PASSWORD (letters and digits, since
# it goes into a URL).
name: daybit-citus

x-node: &node # The image creates the extension in POSTGRES_DB.
  image: citusdata/citus:13.2.0
  restart: unless-stopped
  shm_size: 256mb
  command: [postgres, -c, wal_level=logical, -c, citus.recover_2pc_interval=2s, -c, max_connections=300]
  networks: [storage]
  environment: &signing-in
    POSTGRES_DB: daybit
    POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-daybit}
    # With this the nodes sign in to each other.
    PGPASSWORD: ${POSTGRES_PASSWORD:-daybit}
  healthcheck:
    # Over TCP, because the server that runs during the first setup answers on the socket.
    test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres]
    interval: 5s
    start_period: 2m

services:
  daybit:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    ports:
      - 127.0.0.1:8080:8080
    networks: [default, storage]
    environment:
      DAYBIT_DATABASE: postgres://postgres:${POSTGRES_PASSWORD:-daybit}@coordinator/daybit
      DAYBIT_REDIS: redis://redis
      DAYBIT_API_KEY: ${DAYBIT_API_KEY:-}
      DAYBIT_TIME_ZONE: ${DAYBIT_TIME_ZONE:-}
    depends_on:
      add-workers:
        condition: service_completed_successfully
      redis:
        condition: service_healthy

  # Running these again changes nothing.
  add-workers:
    image: citusdata/citus:13.2.0
    networks: [storage]
    environment: *signing-in
    entrypoint: [psql, --host=coordinator, --username=postgres, --dbname=daybit, --set=ON_ERROR_STOP=1]
    command:
      - --command=SELECT citus_set_coordinator_host('coordinator', 5432)
      - --command=SELECT citus_add_node('worker-1', 5432)
      - --command=SELECT citus_add_node('worker-2', 5432)
    depends_on:
      coordinator:
        condition: service_healthy
      worker-1:
        condition: service_healthy
      worker-2:
        condition: service_healthy

  coordinator:
    <<: *node
    volumes:
      - coordinator:/var/lib/postgresql/data

  worker-1:
    <<: *node
    volumes:
      - worker-1:/var/lib/postgresql/data

  worker-2:
    <<: *node
    volumes:
      - worker-2:/var/lib/postgresql/data

  redis:
    extends:
      file: compose.yaml
      service: redis

networks:
  storage:
    internal: true

volumes:
  coordinator:
  worker-1:
  worker-2:
  redis:
