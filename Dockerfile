FROM python:3.11-slim AS build
RUN python -m venv /opt/quizloop
WORKDIR /source
COPY pyproject.toml setup.cfg requirements.lock README.md ./
COPY app app
COPY engines engines
COPY migrations migrations
COPY tasks tasks
RUN /opt/quizloop/bin/pip install --no-cache-dir --constraint requirements.lock .

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home quizloop && install -d -o quizloop -m 700 /data
COPY --from=build /opt/quizloop /opt/quizloop
ENV PATH=/opt/quizloop/bin:$PATH PYTHONUNBUFFERED=1 QUIZLOOP_DATA_DIR=/data \
    QUIZLOOP_HOST=0.0.0.0 PORT=8000
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=8s --start-period=30s \
    CMD python -c "import urllib.request as r; r.urlopen('http://127.0.0.1:$PORT/readyz')"
# No entry point: a host such as Dokku passes a whole command from the Procfile.
CMD ["sh", "-c", "exec quizloop serve --host $QUIZLOOP_HOST --port $PORT"]
