# Berth with a PostgreSQL server. See docs/operating.md.
name: berth

x-password: &password '${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD=<a random password> in .env}'

services:
  berth:
    build: .
    restart: unless-stopped
    depends_on:
      database:
        condition: service_healthy
    environment:
      DATABASE_URL: postgres://berth@database/berth
      # Apart from the URL, so that it needs no escaping.
      PGPASSWORD: *password
      BERTH_ADMIN_TOKEN: ${BERTH_ADMIN_TOKEN:-}
      BERTH_PUBLIC_URL: ${BERTH_PUBLIC_URL:-}
      BERTH_TRUST_PROXY: ${BERTH_TRUST_PROXY:-}
    ports:
      - 127.0.0.1:8480:8480
    volumes:
      - keys:/var/lib/berth
    read_only: true
    tmpfs: /tmp
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    stop_grace_period: 30s

  database:
    image: postgres:17-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: berth
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=berth]
      interval: 2s
      retries: 30

volumes:
  keys:
  database:
