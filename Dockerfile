# As the image that "mvn package jib:build" makes. Run "mvn package" first.
ARG BASE=eclipse-temurin:17-jre
FROM ${BASE}
COPY --chmod=755 target/lading/bin /opt/lading/bin
# Of DuckDB's native libraries, only this architecture's.
ARG TARGETARCH
COPY target/lading/lib/*.jar target/lading/lib/*_linux_${TARGETARCH} /opt/lading/lib/
COPY target/lading/lib/org /opt/lading/lib/org
COPY target/lading/lib/on-demand /opt/lading/lib/on-demand
ENV HOME=/tmp LADING_CACHE=/opt/lading/cache
# The first start makes the class-data archive, which a pod could not write to its read-only root.
RUN ["/opt/lading/bin/lading", "--version"]
USER 65532:65532
ENTRYPOINT ["/opt/lading/bin/lading"]
