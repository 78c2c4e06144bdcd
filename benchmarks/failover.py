"""Three OpenSearch nodes with replicas, one of which is killed in the middle of indexing."""

from contextlib import ExitStack

import httpx

from benchmarks.scaling import first_tables
from tablext_es import ClusterOptions, Tablext
from tests.support.opensearch import free_port, node, wait_for

TABLES = 5_000


def start_cluster(stack):
    ports = [free_port() for _ in range(3)]
    shared = {
        "discovery.seed_hosts": [f"127.0.0.1:{port}" for port in ports],
        "cluster.initial_cluster_manager_nodes": [f"node-{port}" for port in ports],
    }
    nodes = {
        f"node-{p}": stack.enter_context(node({"node.name": f"node-{p}", "transport.port": p, **shared})) for p in ports
    }
    for url, process, log in nodes.values():
        if not wait_for(f"{url}/_cluster/health?wait_for_nodes=3", process):
            raise RuntimeError(f"The cluster did not form:\n{log.read_text()[-3000:]}")
    return nodes


def answers(bench, tablext):
    queries = list(bench.key_columns("fill/wikipedia"))[:30]
    return [tablext.status(), *(tablext.extend({header: names}, key=1).to_dict() for _, header, names in queries)]


def main(bench):
    corpus, killed_at = first_tables(bench, TABLES), []
    with bench.open("embedded", "part") as undisturbed:
        undisturbed.drop()
        undisturbed.index(corpus)
        expected = answers(bench, undisturbed)
    with ExitStack() as stack:
        nodes = start_cluster(stack)
        urls = [url for url, _, _ in nodes.values()]
        manager = httpx.get(f"{urls[0]}/_cat/cluster_manager?h=node").text.strip()  # the worst one to lose

        def kill_once(progress):
            if progress.done > TABLES / 2 and not killed_at:
                killed_at.append(progress.done)
                nodes[manager][1].kill()

        with Tablext(",".join(urls), cluster=ClusterOptions(shards=3, replicas=1), on_progress=kill_once) as tablext:
            tablext.index(corpus)
            found = answers(bench, tablext)
    bench.report(
        "Failover", [{"Killed after": killed_at[0], "Tables": found[0].tables, "Same answers": found == expected}]
    )
