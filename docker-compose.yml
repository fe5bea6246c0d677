# Copy .env.example to .env and fill in its three secrets, then: docker compose up --build -d
name: quizloop

x-role: &role
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 15s
  env_file: [{path: .env, required: false}]
  environment: &environment
    DATABASE_URL: postgresql://quizloop@postgres/quizloop
    # Apart from the URL, so that it may hold any character.
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    REDIS_URL: redis://redis/0
    QUIZLOOP_SECRET_KEY: ${QUIZLOOP_SECRET_KEY:?set it in .env}
    QUIZLOOP_HEARTBEAT_FILE: /tmp/heartbeat
    # Inside the container. The values in .env say where the host publishes it.
    QUIZLOOP_HOST: 0.0.0.0
    PORT: "8000"
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-check: &check
  interval: 10s
  timeout: 8s
  start_period: 30s

x-heartbeat: &heartbeat
  <<: *check
  test: [CMD-SHELL, "find /tmp/heartbeat -mmin -1 | grep -q ."]

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, -c, max_connections=200]
    shm_size: 256mb
    environment:
      POSTGRES_USER: quizloop
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      <<: *check
      # Over TCP: the server that sets up a new volume answers on its socket too.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, quizloop]

  redis:
    image: redis:7
    restart: unless-stopped
    # Nothing in it is worth keeping: the reconciler sends lost messages again.
    command: [redis-server, --save, ""]
    healthcheck:
      <<: *check
      test: [CMD, redis-cli, ping]

  migrate:
    <<: *role
    command: [quizloop, db, upgrade]
    restart: "no"
    healthcheck: {disable: true}
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *role
    command: [quizloop, web]
    ports: ["${QUIZLOOP_HOST:-127.0.0.1}:${PORT:-8000}:8000"]

  worker:
    <<: *role
    command: [quizloop, worker, --queues, grading]
    healthcheck: *heartbeat

  slow-worker:
    <<: *role
    command: [quizloop, worker, --queues, "jobs,models,webhooks"]
    healthcheck: *heartbeat

  beat:
    <<: *role
    command: [quizloop, beat]
    healthcheck: *heartbeat

  flower:
    <<: *role
    command: [quizloop, flower, --host, 0.0.0.0]
    environment:
      <<: *environment
      QUIZLOOP_FLOWER_PASSWORD: ${QUIZLOOP_FLOWER_PASSWORD:?set it in .env}
    ports: ["127.0.0.1:5555:5555"]
    healthcheck:
      <<: *check
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.urlopen('http://127.0.0.1:5555/healthcheck')

volumes:
  postgres:
