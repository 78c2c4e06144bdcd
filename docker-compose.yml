# Needs ELASTIC_PASSWORD and KIBANA_PASSWORD, in the environment or in .env. See docs/cluster.md.
name: tablext

services:
  elasticsearch:
    image: docker.elastic.co/elasticsearch/elasticsearch:9.1.5
    environment:
      discovery.type: single-node
      xpack.security.enabled: "true"
      xpack.security.http.ssl.enabled: "false"  # the port is open to this machine only
      ELASTIC_PASSWORD: ${ELASTIC_PASSWORD:?set ELASTIC_PASSWORD}
      ES_JAVA_OPTS: -Xms2g -Xmx2g
    ports:
      - 127.0.0.1:9200:9200
    volumes:
      - elasticsearch-data:/usr/share/elasticsearch/data
    healthcheck:
      test: ["CMD-SHELL", "curl -fs -u \"elastic:$$ELASTIC_PASSWORD\" 'localhost:9200/_cluster/health?wait_for_status=yellow'"]
      interval: 5s
      timeout: 35s
      retries: 40

  # Kibana refuses to run as the superuser, so its own account gets a password first.
  kibana-account:
    image: docker.elastic.co/elasticsearch/elasticsearch:9.1.5
    depends_on:
      elasticsearch:
        condition: service_healthy
    environment:
      ELASTIC_PASSWORD: ${ELASTIC_PASSWORD:?set ELASTIC_PASSWORD}
      KIBANA_PASSWORD: ${KIBANA_PASSWORD:?set KIBANA_PASSWORD}
    entrypoint:
      - bash
      - -c
      - >-
        curl -fsS -u "elastic:$$ELASTIC_PASSWORD" -H 'Content-Type: application/json'
        -d "{\"password\":\"$$KIBANA_PASSWORD\"}" elasticsearch:9200/_security/user/kibana_system/_password

  kibana:
    image: docker.elastic.co/kibana/kibana:9.1.5
    depends_on:
      kibana-account:
        condition: service_completed_successfully
    environment:
      ELASTICSEARCH_HOSTS: http://elasticsearch:9200
      ELASTICSEARCH_USERNAME: kibana_system
      ELASTICSEARCH_PASSWORD: ${KIBANA_PASSWORD:?set KIBANA_PASSWORD}
    ports:
      - 127.0.0.1:5601:5601
    healthcheck:
      test: ["CMD-SHELL", "curl -fs localhost:5601/api/status"]
      interval: 10s
      timeout: 10s
      retries: 30

  tablext:
    build: .
    depends_on:
      elasticsearch:
        condition: service_healthy
    environment:
      TABLEXT_STORE: http://elasticsearch:9200
      TABLEXT_USERNAME: elastic
      TABLEXT_PASSWORD: ${ELASTIC_PASSWORD:?set ELASTIC_PASSWORD}
      TABLEXT_TOKEN: ${TABLEXT_TOKEN:-}  # if unset, `docker compose logs tablext` shows a fresh one
    ports:
      - 127.0.0.1:8765:8765

volumes:
  elasticsearch-data:
