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
LOCKED_TABLES = f"""
    SELECT relation::regclass::text AS name FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE application_name = '{FROZEN}' AND state = 'idle in transaction' AND mode = 'RowExclusiveLock'
"""
# A server writes its heartbeat once its clock has moved by this.
BEAT_EVERY = 20
TRIES_TO_CATCH_A_COMMIT = 500
# PostgreSQL is told to end such a transaction after 10 s.
LONGEST_LOCK = 20

METRICS_TOKEN = "drill-metrics-token-0123456789abcdef"
# The server gives the database 2 s for /metrics, and 3 s for /healthz.
LONGEST_PROBE = 5
SECONDS_WATCHED = 3
# Of one core, while the server has nothing to do but wait for its database.
BUSIEST_WAIT = 0.1


def _freeze_while_writing(run: Run, site: Site, victim: Server, player: Player, table: str, tries: int) -> bool:
    """Returns whether it was caught with a lock on a row of the table. Only then is it left frozen."""
    process, is_over = victim.life.process, threading.Event()

    def commit() -> None:
        with suppress(OSError, HTTPException):
            while not is_over.is_set():
                site.send_idle_order(player, victim)

    threading.Thread(target=commit, daemon=True).start()
    try:
        for _ in range(tries):
            site.clock.step(BEAT_EVERY)
            time.sleep(run.random.uniform(0, 0.02))
            process.send_signal(signal.SIGSTOP)
            # A commit that had been sent would still go through.
            time.sleep(0.05)
            if {"name": table} in site.database.rows(LOCKED_TABLES):
                return True
            process.send_signal(signal.SIGCONT)
        return False
    finally:
        is_over.set()


def _outlast(site: Site, bystander: Bystander, victim: Server, players: list[Player], lock: str) -> None:
    with ThreadPoolExecutor(len(players)) as pool:
        try:
            with bystander.during(f"a frozen server's lock on {lock}, while {len(players)} players commit"):
                site.clock.step(BEAT_EVERY)
                commits = [pool.submit(site.send_idle_order, player) for player in players]
                wait_until("the players were answered", lambda: all(each.done() for each in commits), LONGEST_LOCK)
        finally:
            victim.life.process.send_signal(signal.SIGCONT)
    statuses = {commit.result().status for commit in commits}
    require(statuses == {200}, f"the players who waited were answered with {statuses}")
    wait_until("the thawed server took a commit", lambda: site.send_idle_order(players[0], victim).status == 200)


def frozen_server(run: Run) -> None:
    database = Cluster(run).create("site")
    site = Site(run, "--backup-every", "0", database=database)
    players = site.found("locked", run.size.empires)
    marked = replace(database, route=f"{database.url}?application_name={FROZEN}")
    victim = Server(run, FROZEN, marked, site.clock, "--backup-every", "0")
    with Bystander(site) as bystander:
        is_caught = _freeze_while_writing(run, site, victim, players[0], "campaigns", TRIES_TO_CATCH_A_COMMIT)
        require(is_caught, "no server was frozen in a commit, so nothing was shown")
        _outlast(site, bystander, victim, players, "their campaign")
        # Every campaign shares this row. A server that writes it outside any transaction cannot be caught.
        if _freeze_while_writing(run, site, victim, players[0], "heartbeat", run.size.kills):
            _outlast(site, bystander, victim, players, "the heartbeat")
        else:
            say(f"in {run.size.kills} freezes, the server never held the heartbeat's lock")
        say("every player was answered, and the thawed server plays on")


def _probe(bystander: Bystander, server: Server, route: str) -> None:
    for path, words in {"/metrics": "galaxy_database_up 0", "/healthz": "does not answer"}.items():
        began = time.monotonic()
        answer = request(server.life, path, {"Authorization": f"Bearer {METRICS_TOKEN}"})
        took = time.monotonic() - began
        say(f"with {route}, {path} answered {answer.status} in {took:.1f} s")
        bystander.expect(words in answer.text, f"with {route}, {path} did not say '{words}'")
        bystander.expect(took <= LONGEST_PROBE, f"with {route}, {path} took {took:.1f} s")
    before = processor_seconds(server.life.process.pid)
    time.sleep(SECONDS_WATCHED)
    busy = (processor_seconds(server.life.process.pid) - before) / SECONDS_WATCHED
    say(f"with {route}, the waiting server used {busy:.0%} of a core")
    bystander.expect(busy <= BUSIEST_WAIT, f"with {route}, the server spins on {busy:.0%} of a core")


def database_down(run: Run) -> None:
    """The driver waits long for a closed port, and not at all for a missing socket, so each can hide a fault."""
    cluster, flags = Cluster(run), ["--metrics-token", METRICS_TOKEN]
    database = cluster.create("site")
    site = Site(run, *flags, database=database)
    [player, _] = site.found("waiting", 2)
    by_socket = Server(run, "by-socket", replace(database, route=cluster.socket_url("site")), site.clock, *flags)
    with Bystander(site) as bystander:
        cluster.crash()
        _probe(bystander, by_socket, "a missing socket")
        _probe(bystander, site.server, "a closed port")
        cluster.start()
        wait_until(
            "both servers found their database again",
            lambda: all(site.send_idle_order(player, server).status == 200 for server in [site.server, by_socket]),
        )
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
