# Needs ELASTIC_PASSWORD and KIBANA_PASSWORD, in the environment or in .env. See docs/cluster.md.
name: tablext

services:
  # Elasticsearch wants six characters. Better to say so now than to wait for its health check to fail.
  password-check:
    image: docker.elastic.co/elasticsearch/elasticsearch:9.1.5
    environment:
      ELASTIC_PASSWORD: ${ELASTIC_PASSWORD:?set ELASTIC_PASSWORD}
    entrypoint:
      - bash
      - -c
      - >-
        [ "$${#ELASTIC_PASSWORD}" -ge 6 ] || { echo 'ELASTIC_PASSWORD needs at least 6 characters.' >&2; exit 1; }

  elasticsearch:
    image: docker.elastic.co/elasticsearch/elasticsearch:9.1.5
    depends_on:
      password-check:
        condition: service_completed_successfully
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

  # Kibana refuses to run as the superuser, so its own account gets a password first. That is a digest of
  # KIBANA_PASSWORD, which may be too short for Elasticsearch, hold quotes, or pass for a number in Kibana's settings.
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
        password="k$$(printf %s "$$KIBANA_PASSWORD" | sha256sum | cut -c1-64)" &&
        curl -fsS -u "elastic:$$ELASTIC_PASSWORD" -H 'Content-Type: application/json'
        -d "{\"password\":\"$$password\"}" elasticsearch:9200/_security/user/kibana_system/_password

  kibana:
    image: docker.elastic.co/kibana/kibana:9.1.5
    depends_on:
      kibana-account:
        condition: service_completed_successfully
    environment:
      ELASTICSEARCH_HOSTS: http://elasticsearch:9200
      ELASTICSEARCH_USERNAME: kibana_system
      KIBANA_PASSWORD: ${KIBANA_PASSWORD:?set KIBANA_PASSWORD}
    command:
      - bash
      - -c
      - >-
        export ELASTICSEARCH_PASSWORD="k$$(printf %s "$$KIBANA_PASSWORD" | sha256sum | cut -c1-64)" &&
        exec /usr/local/bin/kibana-docker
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
