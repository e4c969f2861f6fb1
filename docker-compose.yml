# cp .env.example .env, fill in the token and a key, then: docker compose up -d
name: council

x-council: &council
  build: .
  env_file: .env
  environment:
    DATABASE_URL: postgresql://council:${POSTGRES_PASSWORD:-council}@postgres/council
    COUNCIL_HOME: /data
    COUNCIL_HOST: 0.0.0.0
    COUNCIL_PORT: 8080
    OLLAMA_BASE_URL: ${OLLAMA_BASE_URL:-http://host.docker.internal:11434/v1}
  extra_hosts:
    - host.docker.internal:host-gateway # Docker Desktop has this name already, and Linux does not
  volumes:
    - home:/data
    - caches:/home/council # what npx and uvx have downloaded
  depends_on:
    postgres:
      condition: service_healthy
  init: true
  restart: unless-stopped
  stop_grace_period: 15s
  logging: &logging
    driver: local # rotates, where the default grows for ever

services:
  bot:
    <<: *council
    ports:
      - 127.0.0.1:${COUNCIL_PORT:-8080}:8080

  # The bot runs councils itself. For more hands: docker compose up -d --scale worker=3
  worker:
    <<: *council
    command: worker
    scale: ${COUNCIL_WORKERS:-0}

  postgres:
    image: postgres:17
    command: postgres -c max_connections=300 # each process may open 15
    environment:
      POSTGRES_USER: council
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-council}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new volume answers on the socket only, and then stops.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=council]
      interval: 3s
      retries: 20
    restart: unless-stopped
    logging: *logging

volumes:
  home:
  caches:
  postgres:
