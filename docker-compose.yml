# A site on PostgreSQL and Redis. docs/reference/deployment.md says what to put in `.env`.

x-samplewise: &samplewise
  build: .
  init: true
  restart: unless-stopped
  environment:
    SAMPLEWISE_URL: ${SAMPLEWISE_URL:?Set SAMPLEWISE_URL in .env to the address that people will use}
    SAMPLEWISE_LOG_LEVEL: ${SAMPLEWISE_LOG_LEVEL:-info}
    DATABASE_URL: postgresql://samplewise:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres/samplewise
    REDIS_URL: redis://:${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}@redis/0
    EMAIL_URL: ${EMAIL_URL:-}
    EMAIL_FROM: ${EMAIL_FROM:-}
    S3_URL: ${S3_URL:-}
    TZ: ${TZ:-UTC}
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy
  healthcheck:
    test: [CMD, samplewise, alive]
    interval: 60s
    timeout: 30s
    start_period: 120s

services:
  web:
    <<: *samplewise
    command: [samplewise, web]
    ports:
      - ${SAMPLEWISE_LISTEN:-127.0.0.1:8000}:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import os, urllib.request as web; web.urlopen(f"http://127.0.0.1:{os.environ['SAMPLEWISE_PORT']}/healthz")
      interval: 10s
      timeout: 10s
      start_period: 120s

  short-worker:
    <<: *samplewise
    command: [samplewise, worker, --queue, short]

  worker:
    <<: *samplewise
    command: [samplewise, worker, --queue, long]

  sweeper:
    <<: *samplewise
    command: [samplewise, sweeper]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: samplewise
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, samplewise]
      interval: 5s

  # It has no volume: a message holds only a job's id, and the sweeper sends a lost one again.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 5s

volumes:
  data:
  postgres:
