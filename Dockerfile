FROM python:3.11-slim

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore SITEIF_HOME=/data

COPY requirements.txt /tmp/
RUN pip install -r /tmp/requirements.txt

RUN --mount=target=/src pip install --no-deps /src \
    && useradd --uid 10001 --no-create-home siteif \
    && install -d -m 700 -o siteif /data

USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["siteif", "serve", "--host", "0.0.0.0"]
