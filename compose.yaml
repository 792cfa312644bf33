# Daybit with MySQL and Redis, at http://127.0.0.1:8080:
#
#   docker compose up --build
#   docker compose exec daybit daybit keys create
#   docker compose exec daybit daybit doctor
#
# The second command prints an admin key; DAYBIT_API_KEY can hold one instead. Only Daybit has a published port, on loopback.
# Before the first start, you can set DAYBIT_TIME_ZONE, and MYSQL_PASSWORD (letters and digits, since it goes into a URL).
name: daybit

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
      # Without TLS, signing in to MySQL 8 takes its public key on trust. That suits this private network only.
      DAYBIT_DATABASE: mysql://daybit:${MYSQL_PASSWORD:-daybit}@mysql/daybit?allowPublicKeyRetrieval=true
      DAYBIT_REDIS: redis://redis
      DAYBIT_API_KEY: ${DAYBIT_API_KEY:-}
      DAYBIT_TIME_ZONE: ${DAYBIT_TIME_ZONE:-}
    depends_on:
      mysql:
        condition: service_healthy
      redis:
        condition: service_healthy

  mysql:
    image: mysql:8.4
    user: mysql
    restart: unless-stopped
    command: [--innodb-flush-log-at-trx-commit=1, --innodb-redo-log-capacity=1G, --innodb-buffer-pool-size=512M]
    networks: [storage]
    environment:
      MYSQL_DATABASE: daybit
      MYSQL_USER: daybit
      MYSQL_PASSWORD: ${MYSQL_PASSWORD:-daybit}
      MYSQL_RANDOM_ROOT_PASSWORD: "yes"
      MYSQL_ROOT_HOST: localhost
    volumes:
      - mysql:/var/lib/mysql
    healthcheck:
      # Over TCP, because the server that runs during the first setup answers on the socket.
      test: [CMD, mysqladmin, ping, --host=127.0.0.1, --silent]
      interval: 5s
      start_period: 2m

  redis:
    image: redis:8
    user: redis
    restart: unless-stopped
    # Eviction would drop queued check-ins in silence, and without the append-only file a restart would.
    command: [redis-server, --maxmemory, 512mb, --maxmemory-policy, noeviction, --appendonly, "yes"]
    networks: [storage]
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      start_period: 1m

networks:
  storage:
    internal: true

volumes:
  mysql:
  redis:
