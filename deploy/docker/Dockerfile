# Build from the repository's root: docker build -f deploy/docker/Dockerfile -t storymotion .
FROM python:3.12-slim

WORKDIR /src
COPY requirements.txt ./
RUN pip install --no-cache-dir -r requirements.txt
COPY pyproject.toml README.md ./
COPY services services
COPY providers providers
COPY robot_agent robot_agent
RUN pip install --no-cache-dir --no-deps . && useradd --create-home storymotion
COPY deploy/gunicorn.conf.py /etc/storymotion/gunicorn.conf.py

USER storymotion
WORKDIR /home/storymotion
ENV WEBHOOK_HOST=0.0.0.0
EXPOSE 8765
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8765/health')"]
CMD ["gunicorn", "-c", "/etc/storymotion/gunicorn.conf.py", "services.web:create_app()"]
