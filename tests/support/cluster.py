"""A real cluster for the tests: the given one, else Elasticsearch in Docker, else OpenSearch from conda-forge."""

import os
import shutil
import subprocess
from contextlib import contextmanager

from tests.support import opensearch

IMAGE = "docker.elastic.co/elasticsearch/elasticsearch:9.1.5"


def _docker_runs():
    return shutil.which("docker") and subprocess.run(["docker", "info"], capture_output=True).returncode == 0


@contextmanager
def cluster(heap="1g"):
    if url := os.environ.get("TABLEXT_TEST_URL"):
        yield url
    elif _docker_runs():
        from testcontainers.community.elasticsearch import ElasticSearchContainer

        with ElasticSearchContainer(IMAGE).with_env("ES_JAVA_OPTS", f"-Xms{heap} -Xmx{heap}") as container:
            yield f"http://{container.get_container_host_ip()}:{container.get_exposed_port(9200)}"
    else:
        with opensearch.running(heap) as url:
            yield url
