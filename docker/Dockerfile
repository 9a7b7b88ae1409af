# A Kafka Connect worker with Rowtap installed. From the repository's root:
#   docker build -f docker/Dockerfile -t rowtap-connect .
ARG KAFKA_VERSION=4.4.0

FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN mvn --batch-mode --quiet -Dquick -DskipTests --projects connector --also-make package \
 && mkdir /plugins && cd /plugins \
 && jar --extract --file /src/connector/target/rowtap-kafka-connect-rowtap-*.zip

FROM apache/kafka:${KAFKA_VERSION}
COPY --from=build /plugins /opt/kafka/plugins
COPY docker/worker.properties /opt/kafka/config/rowtap-worker.properties
ENV BOOTSTRAP_SERVERS=kafka:9092
EXPOSE 8083
CMD ["/opt/kafka/bin/connect-distributed.sh", "/opt/kafka/config/rowtap-worker.properties"]
