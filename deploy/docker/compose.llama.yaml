# Adds llama.cpp: docker compose -f deploy/docker/compose.yaml -f deploy/docker/compose.llama.yaml up
services:
  storymotion:
    environment:
      EMOTION_PROVIDER: llama
      LLAMA_BASE_URL: http://llama:8080/v1
      WEB_CONCURRENCY: "1"
      MODEL_CONCURRENCY: "1"

  llama:
    image: ${LLAMA_IMAGE:?set it to the server image named in the Docker guide of llama.cpp}
    command: -m /model.gguf --host 0.0.0.0 --port 8080 -c 2048 -np 1 --cache-ram 256 --reasoning off
    volumes:
      - ${LLAMA_GGUF:?set it to the absolute path of a .gguf file}:/model.gguf:ro
    restart: unless-stopped
