"""PostgreSQL with a frozen server on it, stopped altogether, and behind PgBouncer."""

import os
import shutil
import signal
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from http.client import HTTPException

from ..databases import DAEMON_USER, Cluster, Postgres, folder_for_a_daemon, free_port
from ..players import Player
from ..run import Run, Skipped, environment, require, say, wait_until
from ..server import Server
from ..web import request
from .bystander import Bystander
from .processes import processor_seconds
from .site import Site, at_once

FROZEN = "frozen"
# A transaction has an id once it has changed a row, and a commit's first change is to its campaign's.
HOLDING_A_LOCK = f"""
    SELECT COUNT(*) FROM pg_stat_activity
    WHERE application_name = '{FROZEN}' AND state = 'idle in transaction' AND backend_xid IS NOT NULL
"""
# PostgreSQL is told to end such a transaction after 10 s.
LONGEST_LOCK = 20

METRICS_TOKEN = "drill-metrics-token-0123456789abcdef"
# The server gives the database 2 s for /metrics, and 3 s for /healthz.
LONGEST_PROBE = 5
SECONDS_WATCHED = 3
# Of one core, while the server has nothing to do but wait for its database.
BUSIEST_WAIT = 0.1


def _freeze_with_a_lock(run: Run, site: Site, victim: Server, player: Player) -> None:
    process, is_over = victim.life.process, threading.Event()

    def commit() -> None:
        with suppress(OSError, HTTPException):
            while not is_over.is_set():
                site.send_idle_order(player, victim)

    def is_caught() -> bool:
        process.send_signal(signal.SIGCONT)
        time.sleep(run.random.uniform(0.01, 0.05))
        process.send_signal(signal.SIGSTOP)
        # A commit that had been sent would still go through.
        time.sleep(0.1)
        return site.number(HOLDING_A_LOCK) > 0

    threading.Thread(target=commit, daemon=True).start()
    try:
        wait_until("a server was frozen while it held a lock", is_caught)
    finally:
        is_over.set()


def frozen_server(run: Run) -> None:
    database = Cluster(run).create("site")
    site = Site(run, database=database)
    players = site.found("locked", run.size.empires)
    victim = Server(run, FROZEN, replace(database, route=f"{database.url}?application_name={FROZEN}"), site.clock)
    with Bystander(site) as bystander, ThreadPoolExecutor(len(players)) as pool:
        _freeze_with_a_lock(run, site, victim, players[0])
        try:
            with bystander.during(f"a frozen server's lock, with {len(players)} players waiting for it"):
                commits = [pool.submit(site.send_idle_order, player) for player in players]
                wait_until("the lock was lost", lambda: all(commit.done() for commit in commits), LONGEST_LOCK)
        finally:
            victim.life.process.send_signal(signal.SIGCONT)
        statuses = {commit.result().status for commit in commits}
        require(statuses == {200}, f"the players who waited were answered with {statuses}")
        wait_until("the thawed server took a commit", lambda: site.send_idle_order(players[0], victim).status == 200)
        say("each of them was answered, and the thawed server plays on")


def database_down(run: Run) -> None:
    cluster = Cluster(run)
    site = Site(run, "--metrics-token", METRICS_TOKEN, database=cluster.create("site"))
    [player, _] = site.found("waiting", 2)
    life = site.server.life
    with Bystander(site) as bystander:
        cluster.crash()
        for path, words in {"/metrics": "galaxy_database_up 0", "/healthz": "does not answer"}.items():
            began = time.monotonic()
            answer = request(life, path, {"Authorization": f"Bearer {METRICS_TOKEN}"})
            took = time.monotonic() - began
            say(f"{path} answered {answer.status} in {took:.1f} s")
            bystander.expect(words in answer.text, f"{path} did not say “{words}”")
            bystander.expect(took <= LONGEST_PROBE, f"{path} took {took:.1f} s")
        before = processor_seconds(life.process.pid)
        time.sleep(SECONDS_WATCHED)
        busy = (processor_seconds(life.process.pid) - before) / SECONDS_WATCHED
        say(f"the waiting server used {busy:.0%} of a core")
        bystander.expect(busy <= BUSIEST_WAIT, f"the server spins, on {busy:.0%} of a core")
        cluster.start()
        wait_until("the server found its database again", lambda: site.send_idle_order(player).status == 200)
        with bystander.during("the database's return"):
            time.sleep(1)


def _behind_pgbouncer(run: Run, program: str, database: Postgres) -> Postgres:
    """It is told only where to listen, where the database is, and whom to let in."""
    folder, port = folder_for_a_daemon(run, "pgbouncer"), free_port()
    settings = [
        "[databases]",
        f"* = host=127.0.0.1 port={database.cluster.port}",
        "[pgbouncer]",
        "listen_addr = 127.0.0.1",
        f"listen_port = {port}",
        "unix_socket_dir =",
        "auth_type = trust",
        "auth_file = users",
    ]
    for name, lines in {"pgbouncer.ini": settings, "users": ['"galaxy" ""']}.items():
        (folder / name).write_text("\n".join([*lines, ""]))
        (folder / name).chmod(0o644)
    with (run.folder / "pgbouncer.log").open("w") as log:
        process = subprocess.Popen(
            [program, "pgbouncer.ini"],
            cwd=folder,
            env=environment(),
            user=DAEMON_USER,
            group=DAEMON_USER,
            stdout=log,
            stderr=log,
        )
    run.cleanup.callback(process.wait)
    run.cleanup.callback(process.kill)

    def is_listening() -> bool:
        require(process.poll() is None, "PgBouncer did not start")
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    wait_until("PgBouncer listened", is_listening)
    return replace(database, route=f"postgres://galaxy@127.0.0.1:{port}/{database.name}")


def through_pgbouncer(run: Run) -> None:
    program = shutil.which("pgbouncer", path=os.pathsep.join([*os.get_exec_path(), "/usr/sbin"]))
    if not program:
        raise Skipped("PgBouncer is not installed; Debian's package is pgbouncer")
    site = Site(run, database=_behind_pgbouncer(run, program, Cluster(run).create("site")))
    players = site.found("pooled", run.size.empires)

    def commit(seat: int) -> None:
        status = site.send_idle_order(players[seat]).status
        require(status == 200, f"a commit was answered with {status}")

    with Bystander(site) as bystander:
        site.restart()
        with bystander.during(f"{len(players)} players committing at once, through PgBouncer"):
            at_once(len(players), commit)
