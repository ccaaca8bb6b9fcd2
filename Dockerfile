FROM python:3.11-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY . .
ENV UV_PROJECT_ENVIRONMENT=/opt/samplewise
RUN uv sync --frozen --no-dev --no-editable --extra s3

FROM python:3.11-slim
# Charts and PDFs take their fonts from the system.
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-noto-core fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --create-home samplewise && install -d -o samplewise -m 700 /data
COPY --from=build /opt/samplewise /opt/samplewise
ENV PATH=/opt/samplewise/bin:$PATH SAMPLEWISE_DATA_DIR=/data SAMPLEWISE_HOST=0.0.0.0 SAMPLEWISE_PORT=8000
USER 10001
WORKDIR /home/samplewise
VOLUME /data
EXPOSE 8000
CMD ["samplewise", "serve"]
