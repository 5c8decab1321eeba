# docker compose -f deploy/docker/compose.yaml up
# The first start prints the API key, unless the repository's .env sets API_AUTH_KEY.
name: storymotion

services:
  storymotion:
    build:
      context: ../..
      dockerfile: deploy/docker/Dockerfile
    ports:
      - "8765:8765"
    env_file:
      - path: ../../.env
        required: false
    environment:
      REDIS_URL: redis://redis:6379/0
      WEBHOOK_HOST: 0.0.0.0
      WEBHOOK_PORT: "8765"
    depends_on:
      redis:
        condition: service_healthy
    stop_grace_period: 35s
    ulimits:
      nofile: 65536
    restart: unless-stopped

  redis:
    image: redis:7-alpine
    command: redis-server --appendonly yes --appendfsync always --maxmemory-policy noeviction
    volumes:
      - redis:/data
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 2s
    restart: unless-stopped

volumes:
  redis:
