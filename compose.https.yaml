# Puts Caddy in front of compose.yaml's site, on ports 80 and 443. This line in .env turns it on:
# COMPOSE_FILE=compose.yaml:compose.https.yaml
services:
  proxy:
    image: caddy:2.11.2
    restart: unless-stopped
    ports:
      - "80:80"
      - "443:443"
    environment:
      CLUBHOUSE_URL: ${CLUBHOUSE_URL:?Put CLUBHOUSE_URL in .env, as https:// and the club's domain name}
    # The site allows a slash after its address. Given one, Caddy would serve the home page and nothing else.
    command: [sh, -c, 'CLUBHOUSE_URL="$${CLUBHOUSE_URL%/}" exec caddy run --config /etc/caddy/Caddyfile']
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      # Their issuers limit how often a name may be given a new one.
      - certificates:/data
    logging:
      driver: local

  site:
    environment:
      # Docker's own networks, from which the proxy's word for a visitor's address is believed.
      CLUBHOUSE_PROXIES: ${CLUBHOUSE_PROXIES:-172.16.0.0/12}

volumes:
  certificates:
