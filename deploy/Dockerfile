# From the repository's root: docker build --file deploy/Dockerfile --tag souk .

FROM node:24-trixie-slim AS web
WORKDIR /src/web
COPY web/.npmrc web/package.json web/package-lock.json ./
RUN npm ci --include=dev
COPY schema.graphqls /src/
COPY web/ ./
RUN npm run generate \
  && npm run build -- playground \
  && npm run build -- storefront \
  && npm run build -- admin

FROM golang:1.26-trixie AS binary
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
COPY --from=web /src/web/dist web/dist
RUN CGO_ENABLED=0 go build -trimpath -o /souk ./cmd/server

FROM mambaorg/micromamba:2.8.1 AS onnx
# The build is named because the solver may otherwise choose one for CUDA.
RUN micromamba install --yes --name base --override-channels --channel conda-forge 'onnxruntime-cpp=1.24.2=*cpu'

# Even without cgo, the binary needs glibc to load ONNX Runtime. It carries its own time zones.
FROM debian:trixie-slim
# curl is for health checks.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates curl \
  && rm -rf /var/lib/apt/lists/* \
  && groupadd --gid 10001 souk \
  && useradd --uid 10001 --gid souk --home-dir /var/lib/souk --shell /usr/sbin/nologin souk \
  && install --directory --owner souk --group souk /var/lib/souk /var/lib/souk/images /var/cache/souk

# ONNX Runtime looks for the other two beside itself.
COPY --from=onnx \
  /opt/conda/lib/libonnxruntime.so \
  /opt/conda/lib/libstdc++.so.6 \
  /opt/conda/lib/libgcc_s.so.1 \
  /opt/onnxruntime/
COPY --from=binary /souk /usr/local/bin/souk

ENV SOUK_LISTEN=:8080 \
  SOUK_METRICS_LISTEN=:9464 \
  SOUK_IMAGE_DIR=/var/lib/souk/images \
  SOUK_CACHE_DIR=/var/cache/souk \
  SOUK_ONNX_RUNTIME=/opt/onnxruntime/libonnxruntime.so

# Kubernetes can tell that a user is not root only by its number.
USER 10001:10001
WORKDIR /var/lib/souk
EXPOSE 8080 9464
ENTRYPOINT ["souk"]
CMD ["serve"]
