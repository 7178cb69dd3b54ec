# Kafka Connect with Debezium's Postgres connector, at the versions in e2e/rig/pom.xml.

FROM maven:3.9-eclipse-temurin-21 AS debezium
WORKDIR /plugins
RUN mvn --quiet --batch-mode org.apache.maven.plugins:maven-dependency-plugin:3.11.0:unpack \
  -Dartifact=io.debezium:debezium-connector-postgres:3.7.1.Final:tar.gz:plugin \
  -DoutputDirectory=/plugins

FROM apache/kafka:4.4.0
COPY --from=debezium /plugins/debezium-connector-postgres /opt/plugins/debezium
COPY --chown=appuser worker.properties /opt/kafka/config/souk-connect.properties
CMD ["/opt/kafka/bin/connect-distributed.sh", "/opt/kafka/config/souk-connect.properties"]
