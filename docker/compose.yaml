# The whole system on one Docker host. docs/operations.md says how to start it, and how far it has
# been tried. Passwords come from .env, which ./make-env writes.
name: rebate

x-server: &server
  restart: unless-stopped
  logging: {driver: local}

x-probe: &probe {interval: 5s, timeout: 5s, retries: 12, start_period: 2m}

x-rebate: &rebate
  <<: *server
  image: rebate:local
  pull_policy: never
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-settings: &settings
  REBATE_KAFKA: kafka:9092
  REBATE_NETWORKS: ${REBATE_NETWORKS:-taobao,pdd,jd,native}
  REBATE_HTTP_HOST: 0.0.0.0

x-keys: &keys
  REBATE_ADMIN_KEY: ${REBATE_ADMIN_KEY:?run docker/make-env}
  REBATE_APP_KEY: ${REBATE_APP_KEY:?}
  REBATE_JWT_SECRET: ${REBATE_JWT_SECRET:?}

x-cache: &cache
  REBATE_REDIS_URL: redis://:${REDIS_PASSWORD:?}@redis-1:6379,redis://redis-2:6379,redis://redis-3:6379

x-jobs: &jobs
  <<: *settings
  REBATE_MYSQL_URL: jdbc:mysql://rebate_jobs:${MYSQL_JOBS_PASSWORD:?}@mysql/rebate?sslMode=REQUIRED

x-service: &service
  <<: *rebate
  # Longer than http.drain-timeout.
  stop_grace_period: 30s
  depends_on:
    grant: {condition: service_completed_successfully}
    redis-cluster: {condition: service_completed_successfully}

x-redis: &redis
  <<: *server
  image: redis:8.2
  command: >-
    redis-server /etc/redis.conf --bind 0.0.0.0 --cluster-enabled yes --cluster-node-timeout 5000
    --cluster-require-full-coverage no
    --requirepass ${REDIS_PASSWORD:?} --masterauth ${REDIS_PASSWORD:?}
  environment: {REDISCLI_AUTH: "${REDIS_PASSWORD:?}"}
  healthcheck: {<<: *probe, test: "redis-cli ping | grep -q PONG"}

services:
  mysql:
    <<: *server
    image: mysql:8.4
    command: --bind-address=0.0.0.0
    environment:
      MYSQL_ROOT_PASSWORD: ${MYSQL_ROOT_PASSWORD:?}
      MYSQL_DATABASE: rebate
      MYSQL_USER: rebate_migrate
      MYSQL_PASSWORD: ${MYSQL_MIGRATE_PASSWORD:?}
    volumes:
      - ../conf/mysql.cnf:/etc/mysql/conf.d/rebate.cnf:ro
      - mysql:/var/lib/mysql
    stop_grace_period: 2m
    # Over TCP, which the server does not open while it is being set up.
    healthcheck: {<<: *probe, test: "mysqladmin ping --host=127.0.0.1 --silent"}

  # One broker with no login, which only this network reaches. See conf/kafka.properties.
  kafka:
    <<: *server
    image: apache/kafka:4.1.0
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    volumes: ["kafka:/var/lib/kafka/data"]
    stop_grace_period: 1m
    healthcheck: {<<: *probe, test: [CMD, bash, -c, "</dev/tcp/localhost/9092"]}

  # The nodes remember each other by address, so theirs are fixed.
  redis-1:
    <<: *redis
    networks: {default: {ipv4_address: 172.29.11.11}}
    volumes: [&redis-conf "../conf/redis.conf:/etc/redis.conf:ro", "redis-1:/data"]
  redis-2:
    <<: *redis
    networks: {default: {ipv4_address: 172.29.11.12}}
    volumes: [*redis-conf, "redis-2:/data"]
  redis-3:
    <<: *redis
    networks: {default: {ipv4_address: 172.29.11.13}}
    volumes: [*redis-conf, "redis-3:/data"]
  redis-4:
    <<: *redis
    networks: {default: {ipv4_address: 172.29.11.14}}
    volumes: [*redis-conf, "redis-4:/data"]
  redis-5:
    <<: *redis
    networks: {default: {ipv4_address: 172.29.11.15}}
    volumes: [*redis-conf, "redis-5:/data"]
  redis-6:
    <<: *redis
    networks: {default: {ipv4_address: 172.29.11.16}}
    volumes: [*redis-conf, "redis-6:/data"]

  # Joins the six into three primaries and three replicas, unless they are joined.
  redis-cluster:
    image: redis:8.2
    command:
      - bash
      - -c
      - >-
        redis-cli -h 172.29.11.11 cluster info | grep -q cluster_slots_assigned:16384 ||
        redis-cli --cluster create 172.29.11.1{1..6}:6379 --cluster-replicas 1 --cluster-yes
    environment: {REDISCLI_AUTH: "${REDIS_PASSWORD:?}"}
    depends_on:
      redis-1: &healthy {condition: service_healthy}
      redis-2: *healthy
      redis-3: *healthy
      redis-4: *healthy
      redis-5: *healthy
      redis-6: *healthy

  migrate:
    <<: *rebate
    build: {context: .., dockerfile: docker/Dockerfile}
    restart: "no"
    command: rebate migrate
    environment:
      <<: *settings
      REBATE_MYSQL_URL: jdbc:mysql://rebate_migrate:${MYSQL_MIGRATE_PASSWORD:?}@mysql/rebate?sslMode=REQUIRED
    depends_on: {mysql: *healthy, kafka: *healthy}

  grant:
    image: mysql:8.4
    entrypoint: [bash, /rebate/docker/grant, --host=mysql, --user=root]
    environment:
      MYSQL_PWD: ${MYSQL_ROOT_PASSWORD:?}
      MYSQL_GATEWAY_PASSWORD: ${MYSQL_GATEWAY_PASSWORD:?}
      MYSQL_QUERY_PASSWORD: ${MYSQL_QUERY_PASSWORD:?}
      MYSQL_WRITER_PASSWORD: ${MYSQL_WRITER_PASSWORD:?}
      MYSQL_JOBS_PASSWORD: ${MYSQL_JOBS_PASSWORD:?}
    volumes: ["./grant:/rebate/docker/grant:ro", "../conf:/rebate/conf:ro"]
    depends_on:
      migrate: {condition: service_completed_successfully}

  jobmanager:
    <<: *rebate
    command: jobmanager.sh start-foreground
    # For a job that is started on the Submit page.
    environment: *jobs
    ports: ["127.0.0.1:18083:8081"]
    volumes: ["flink:/var/lib/rebate"]
    healthcheck: {<<: *probe, test: "wget -qO /dev/null http://127.0.0.1:8081/overview"}

  taskmanager:
    <<: *rebate
    command: taskmanager.sh start-foreground
    # With glibc's allocator, RocksDB's memory keeps growing.
    environment: {LD_PRELOAD: libjemalloc.so.2}
    deploy: {replicas: 2}
    volumes: ["flink:/var/lib/rebate"]
    healthcheck: {<<: *probe, test: "wget -qO /dev/null http://127.0.0.1:9249/metrics"}
    depends_on: {jobmanager: *healthy}

  # Also for the other commands: docker compose run --rm --no-deps jobs rebate jobs list
  jobs:
    <<: *rebate
    restart: "no"
    command: rebate jobs deploy
    environment:
      <<: *jobs
      REBATE_FLINK_URL: http://jobmanager:8081
    depends_on:
      grant: {condition: service_completed_successfully}
      taskmanager: *healthy

  gateway:
    <<: *service
    command: rebate gateway
    # The pullers' credentials, and any other setting.
    env_file: [{path: gateway.env, required: false}]
    environment:
      <<: [*settings, *keys]
      REBATE_INGEST_KEY: ${REBATE_INGEST_KEY:?}
      REBATE_MYSQL_URL: jdbc:mysql://rebate_gateway:${MYSQL_GATEWAY_PASSWORD:?}@mysql/rebate?sslMode=REQUIRED
      REBATE_QUERY_URL: http://query-api:8081
      REBATE_FLINK_URL: http://jobmanager:8081
      REBATE_FLINK_WEB_URL: http://127.0.0.1:18083
      JAVA_OPTS: -Xmx768m
    ports: ["127.0.0.1:18080:8080"]
    healthcheck: {<<: *probe, test: "wget -qO /dev/null http://127.0.0.1:8080/health/ready"}

  query-api:
    <<: *service
    command: rebate query-api
    environment:
      <<: [*settings, *keys, *cache]
      REBATE_MYSQL_URL: jdbc:mysql://rebate_query:${MYSQL_QUERY_PASSWORD:?}@mysql/rebate?sslMode=REQUIRED
      JAVA_OPTS: -Xmx768m
    ports: ["127.0.0.1:18081:8081"]
    healthcheck: {<<: *probe, test: "wget -qO /dev/null http://127.0.0.1:8081/health/ready"}

  cache-writer:
    <<: *service
    command: rebate cache-writer
    environment:
      <<: [*settings, *cache]
      REBATE_MYSQL_URL: jdbc:mysql://rebate_writer:${MYSQL_WRITER_PASSWORD:?}@mysql/rebate?sslMode=REQUIRED
      JAVA_OPTS: -Xmx256m
    # One is active, and the other stands by.
    deploy: {replicas: 2}
    healthcheck: {<<: *probe, test: "wget -qO /dev/null http://127.0.0.1:8082/health/ready"}

  prometheus:
    <<: *server
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:19090:9090"]
    volumes: ["../conf/prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    healthcheck: {<<: *probe, test: "wget -qO /dev/null http://127.0.0.1:9090/-/ready"}

  grafana:
    <<: *server
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    ports: ["127.0.0.1:13000:3000"]
    volumes:
      - ./grafana/datasource.yaml:/etc/grafana/provisioning/datasources/rebate.yaml:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/rebate.yaml:ro
      - ../conf/grafana-dashboard.json:/etc/grafana/dashboards/rebate.json:ro
      - grafana:/var/lib/grafana
    healthcheck: {<<: *probe, test: "wget -qO /dev/null http://127.0.0.1:3000/api/health"}

networks:
  default:
    ipam:
      config: [{subnet: 172.29.11.0/24, ip_range: 172.29.11.128/25}]

volumes:
  mysql:
  kafka:
  flink:
  redis-1:
  redis-2:
  redis-3:
  redis-4:
  redis-5:
  redis-6:
  prometheus:
  grafana:
