FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
# The settings need a data folder to load. This one, and the secret made in it, stay in this stage.
RUN python -m venv /opt/clubhouse \
    && /opt/clubhouse/bin/pip install --no-cache-dir --constraint constraints.txt '.[postgres]' \
    && CLUBHOUSE_DATA=/source/data CLUBHOUSE_STATIC=/opt/clubhouse/static /opt/clubhouse/bin/clubhouse collectstatic --no-input

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --no-create-home clubhouse && install --directory --owner clubhouse --mode 700 /data
COPY --from=build /opt/clubhouse /opt/clubhouse
ENV PATH=/opt/clubhouse/bin:$PATH \
    CLUBHOUSE_DATA=/data \
    CLUBHOUSE_STATIC=/opt/clubhouse/static
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=10s --start-period=2m \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["clubhouse"]
CMD ["serve", "--host", "0.0.0.0"]
