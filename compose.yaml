# Clubhouse on PostgreSQL. docs/deploy.md says what goes in the .env file beside this one.
services:
  site:
    build: .
    restart: unless-stopped
    # A container's first process ignores a stop until it is ready for one, and inherits the jobs of a worker that dies.
    init: true
    # The site gives requests 10 seconds to finish, which is all that Docker would wait.
    stop_grace_period: 30s
    ports:
      - "${CLUBHOUSE_LISTEN:-127.0.0.1:8000}:8000"
    environment:
      CLUBHOUSE_URL: ${CLUBHOUSE_URL:-}
      CLUBHOUSE_PROXIES: ${CLUBHOUSE_PROXIES:-}
      CLUBHOUSE_SMTP_URL: ${CLUBHOUSE_SMTP_URL:-}
      CLUBHOUSE_MAIL_FROM: ${CLUBHOUSE_MAIL_FROM:-}
      CLUBHOUSE_BACKUPS: ${CLUBHOUSE_BACKUPS:-}
      DATABASE_URL: postgres://clubhouse@database/clubhouse
      # Not in the address, where some characters would need escaping.
      PGPASSWORD: ${DATABASE_PASSWORD:?Put DATABASE_PASSWORD in a file called .env}
    volumes:
      - data:/data
      # The server's folder for backups, under its own name. With none, this only shows the data volume a second time.
      - ${CLUBHOUSE_BACKUPS:-data}:${CLUBHOUSE_BACKUPS:-/mnt/data}
    depends_on:
      database:
        condition: service_healthy
    # Unlike Docker's usual log, this one drops old lines, so it cannot fill the disk.
    logging: &bounded
      driver: local

  database:
    # Raise only the number after the point. Another major version cannot open this volume.
    image: postgres:17.11
    restart: unless-stopped
    environment:
      POSTGRES_USER: clubhouse
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?Put DATABASE_PASSWORD in a file called .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "clubhouse"]
      interval: 5s
      retries: 24
    logging: *bounded

volumes:
  data:
  database:
