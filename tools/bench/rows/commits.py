"""Turns committed a second, against the least that a durable transaction can do."""

import sqlite3
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from statistics import mean

from drills.run import PATIENCE

from .. import turns
from ..cloning import serve_copies
from ..fixtures import Fixtures
from ..load import exchange
from ..sites import DAY
from ..table import Line, at_least, judged, rate


def _insert_until(file: Path, deadline: float) -> int:
    with closing(sqlite3.connect(file, isolation_level=None, timeout=PATIENCE)) as database:
        database.execute("PRAGMA synchronous = FULL")
        count = 0
        while time.perf_counter() < deadline:
            database.execute("INSERT INTO bare (text) VALUES ('one row')")
            count += 1
        return count


def _bare_rate(file: Path, connections: int, seconds: int) -> float:
    with closing(sqlite3.connect(file, isolation_level=None)) as database, ThreadPoolExecutor(connections) as pool:
        database.executescript("PRAGMA journal_mode = WAL; CREATE TABLE IF NOT EXISTS bare (text TEXT)")
        began = time.perf_counter()
        count = sum(pool.map(_insert_until, [file] * connections, [began + seconds] * connections))
        return count / (time.perf_counter() - began)


def measure(fixtures: Fixtures) -> Iterator[Line]:
    plan, seconds = fixtures.plan, 0.0
    orders: list[int] = []
    with serve_copies(fixtures.run, fixtures.usual, plan.clients) as (site, campaigns):
        for day in range(plan.commit_days):
            site.clock.step(DAY if day else 0)
            site.wait_until_idle()
            taken, bodies = exchange(site.port, [[turns.prepare(site, each) for each in seats] for seats in campaigns])
            seconds += taken
            orders += map(turns.orders_carried_out, bodies)
        site.server.kill()
        bare, connections = max((_bare_rate(site.file, count, plan.seconds), count) for count in (1, plan.clients))
    ours = len(orders) / seconds
    work = f"Committing a turn of {mean(orders):.0f} orders, {plan.clients} clients"
    against = f"One-row transactions, {rate(bare)} (connections: {connections})"
    yield judged(work, rate(ours), against, ours / bare, at_least(0.5))
