"""The least that a durable transaction can do: insert one row."""

import re
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from drills.databases import Database, Postgres, Sqlite, postgres_programs
from drills.run import PATIENCE, Failure, environment, require

from .table import rate

INSERT = "INSERT INTO bare (text) VALUES ('one row')"


@dataclass(frozen=True, order=True)
class Bare:
    per_second: float
    connections: int

    def __str__(self) -> str:
        return f"One-row transactions, {rate(self.per_second)} (connections: {self.connections})"


def _insert_until(file: Path, deadline: float) -> int:
    with closing(sqlite3.connect(file, isolation_level=None, timeout=PATIENCE)) as database:
        database.execute("PRAGMA synchronous = FULL")
        count = 0
        while time.perf_counter() < deadline:
            database.execute(INSERT)
            count += 1
        return count


def _on_sqlite(database: Sqlite, connections: int, seconds: int) -> float:
    require(database.rows("PRAGMA journal_mode") == [{"journal_mode": "wal"}], "the site has no write-ahead log")
    # While one connection stays open, no other tidies the log away as it closes.
    with closing(sqlite3.connect(database.file)) as held, ThreadPoolExecutor(connections) as pool:
        held.execute("SELECT 1 FROM bare LIMIT 1").fetchall()
        began = time.perf_counter()
        count = sum(pool.map(_insert_until, [database.file] * connections, [began + seconds] * connections))
        return count / (time.perf_counter() - began)


def _on_postgres(database: Postgres, connections: int, seconds: int) -> float:
    options = ["--no-vacuum", "--protocol=prepared", "--file=-", f"--client={connections}", f"--time={seconds}"]
    command = [str(postgres_programs() / "pgbench"), *options, database.url]
    done = subprocess.run(command, input=INSERT, env=environment(), capture_output=True, text=True)
    found = re.search(r"^tps = ([\d.]+)", done.stdout, re.MULTILINE)
    if done.returncode or not found:
        raise Failure(f"pgbench exited with {done.returncode}: {done.stderr[:300]}")
    return float(found[1])


def fastest(database: Database, clients: int, seconds: int) -> Bare:
    """The faster of one connection and one for each client. No server should be using the database."""

    def measure(connections: int) -> Bare:
        if isinstance(database, Sqlite):
            return Bare(_on_sqlite(database, connections, seconds), connections)
        return Bare(_on_postgres(database, connections, seconds), connections)

    database.execute("CREATE TABLE bare (text TEXT)")
    return max(measure(1), measure(clients))
