# The demo API, through Kafka, into PostgreSQL: for one machine, without TLS. See docs/docker.md.

x-postgres-password: &postgres-password ${POSTGRES_PASSWORD:?choose a password for the demo database}

x-patience: &patience
  interval: 5s
  timeout: 10s
  retries: 36

services:
  kafka:
    image: apache/kafka:4.4.0
    ports:
      - 127.0.0.1:9092:19092
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INTERNAL://:9092,HOST://:19092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka:9092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INTERNAL:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
    healthcheck:
      <<: *patience
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:9092", --list]

  registry:
    image: confluentinc/cp-schema-registry:8.3.2
    depends_on:
      kafka: {condition: service_healthy}
    ports:
      - 127.0.0.1:8081:8081
    environment:
      SCHEMA_REGISTRY_HOST_NAME: registry
      SCHEMA_REGISTRY_LISTENERS: http://0.0.0.0:8081
      SCHEMA_REGISTRY_KAFKASTORE_BOOTSTRAP_SERVERS: PLAINTEXT://kafka:9092
      SCHEMA_REGISTRY_KAFKASTORE_TOPIC_REPLICATION_FACTOR: 1
    healthcheck:
      <<: *patience
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/8081"]

  postgres:
    image: postgres:18
    ports:
      - 127.0.0.1:5432:5432
    environment:
      POSTGRES_DB: warehouse
      POSTGRES_USER: rowtap
      POSTGRES_PASSWORD: *postgres-password
    healthcheck:
      <<: *patience
      # Over TCP, because the server that sets the database up answers on its socket too.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=rowtap, --dbname=warehouse]

  api:
    build:
      context: ..
      dockerfile: docker/Dockerfile
      target: demo-api
    ports:
      - 127.0.0.1:8700:8700
    healthcheck:
      <<: *patience
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/8700"]

  connect:
    build:
      context: ..
      dockerfile: docker/Dockerfile
      target: connect-jdbc
    depends_on:
      kafka: {condition: service_healthy}
      registry: {condition: service_healthy}
      postgres: {condition: service_healthy}
      api: {condition: service_healthy}
    ports:
      - 127.0.0.1:8083:8083
    environment:
      BOOTSTRAP_SERVERS: kafka:9092
      # The sink's config reads it through the worker's env ConfigProvider.
      POSTGRES_PASSWORD: *postgres-password
    healthcheck:
      <<: *patience
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8083/health"]
