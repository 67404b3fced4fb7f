"""Servers killed at random under load, across a Friday's end."""

import time

from . import tampering
from .audit import audit
from .client import Client
from .clock import Clock
from .databases import Cluster, Database, Sqlite
from .load import Load, clients_for, describe
from .players import found_campaigns
from .run import Run, require, say
from .server import Server

LONGEST_WAIT_TO_KILL = 0.4


def _restart_postgres(cluster: Cluster, load: Load, servers: list[Server]) -> None:
    cluster.crash()
    cluster.start()
    # Each server must find its own way back, before another kill can do that for it.
    for server in servers:
        load.until_answered_by(server)


def _drill(run: Run, database: Database, count: int, cluster: Cluster | None = None) -> list[Client]:
    kills = run.size.kills
    clock = Clock(run.folder, seconds_left=kills // 2)
    servers = [Server(run, "server-1", database, clock)]
    clients = clients_for(run, found_campaigns(servers[0], run.size))
    servers += [Server(run, f"server-{number}", database, clock) for number in range(2, count + 1)]
    restart_before = run.random.randrange(kills)
    with Load(clients, servers) as load:
        load.until_all_have_committed()
        for kill in range(kills):
            if cluster and kill == restart_before:
                _restart_postgres(cluster, load, servers)
            victim = run.random.choice(servers)
            load.until_answered_by(victim)
            # Just before the kill, so that one kill falls while Friday's ends are being run.
            wait = run.random.uniform(0, LONGEST_WAIT_TO_KILL)
            time.sleep(wait * 0.9)
            clock.step()
            time.sleep(wait * 0.1)
            victim.require_alive()
            victim.kill()
            victim.start()
        load.until_all_have_committed()
    for server in servers:
        server.kill()

    describe(clients)
    cutting = {life for client in clients for life in client.cut_off_by}
    say(f"{kills} kills, of which {len(cutting)} cut a request in flight" + ("; PostgreSQL restarted" * bool(cluster)))
    say(
        f"{sum(client.cut_off_by.total() for client in clients)} requests were cut; "
        f"{sum(client.replayed for client in clients)} commits were stored unanswered, and their retries replayed"
    )
    require(cutting, "no kill cut a request in flight, so nothing was shown")
    audit(database, clients)
    say("none lost, doubled, split or out of order; nothing refused was stored; one report in each campaign")
    return clients


def on_postgres(run: Run) -> None:
    cluster = Cluster(run)
    _drill(run, cluster.create("site"), count=2, cluster=cluster)


def on_sqlite(run: Run) -> None:
    database = Sqlite(run.folder / "galaxy.db")
    tampering.require_detection(run, database, _drill(run, database, count=1))
