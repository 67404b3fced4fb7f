"""Databases of the drill's own, which it reads without the server's help."""

import json
import os
import shlex
import shutil
import socket
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from .run import Failure, Run, environment, require

Row = dict[str, Any]

NOBODY = 65534
# PostgreSQL and PgBouncer refuse to run as root.
DAEMON_USER = NOBODY if os.geteuid() == 0 else None


@dataclass(frozen=True)
class Sqlite:
    file: Path
    kind = "SQLite"

    @property
    def url(self) -> str:
        return f"sqlite:{self.file}"

    def rows(self, query: str) -> list[Row]:
        with closing(sqlite3.connect(f"{self.file.as_uri()}?mode=ro", uri=True, timeout=30)) as connection:
            connection.row_factory = sqlite3.Row
            return [dict(row) for row in connection.execute(query)]

    def execute(self, statement: str) -> None:
        with closing(sqlite3.connect(self.file, isolation_level=None, timeout=30)) as connection:
            connection.execute(statement)


@dataclass(frozen=True)
class Postgres:
    cluster: "Cluster"
    name: str
    # How a server reaches it, if not by the plain address.
    route: str = ""
    kind = "PostgreSQL"

    @property
    def url(self) -> str:
        return self.route or self.cluster.url(self.name)

    def execute(self, statement: str) -> None:
        self.cluster.psql(self.name, statement)

    def rows(self, query: str) -> list[Row]:
        lines = self.cluster.psql(self.name, f"SELECT row_to_json(found) FROM ({query}) AS found").splitlines()
        return [json.loads(line) for line in lines]


Database = Sqlite | Postgres


def postgres_programs() -> Path:
    """Debian keeps the server's programs off the PATH."""
    for folder in [*Path("/usr/lib/postgresql").glob("*/bin"), *map(Path, os.get_exec_path())]:
        if (folder / "initdb").exists():
            return (folder / "initdb").resolve().parent
    raise Failure("PostgreSQL's initdb was not found: scripts/test installs it")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return int(free.getsockname()[1])


def folder_for_a_daemon(run: Run, name: str) -> Path:
    """Outside the run's folder, which is closed to other users."""
    folder = Path(run.cleanup.enter_context(tempfile.TemporaryDirectory(prefix=f"galaxy-drill-{name}-")))
    if DAEMON_USER is not None:
        os.chown(folder, DAEMON_USER, DAEMON_USER)
    return folder


class Cluster:
    """A PostgreSQL server on a free loopback port, with fsync on."""

    def __init__(self, run: Run) -> None:
        self._programs = postgres_programs()
        self._folder = folder_for_a_daemon(run, "cluster")
        made = self._tool("initdb", "-D", "pg", "-U", "galaxy", "--auth=trust", "-E", "UTF8", "--no-locale", "-N")
        require(made.returncode == 0, f"initdb: {made.stderr}")
        self.port = free_port()
        run.cleanup.callback(shutil.copy, self._folder / "log", run.folder / "postgres.log")
        run.cleanup.callback(self._tool, "pg_ctl", "stop", "-D", "pg", "-m", "immediate")
        self.start()

    def _tool(self, name: str, *arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [self._programs / name, *arguments],
            cwd=self._folder,
            env=environment(),
            user=DAEMON_USER,
            group=DAEMON_USER,
            capture_output=True,
            text=True,
        )

    def start(self) -> None:
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -k {shlex.quote(str(self._folder))} -c fsync=on"
        # An outgoing connection can hold the port for a moment.
        for _ in range(5):
            if self._tool("pg_ctl", "start", "-w", "-D", "pg", "-l", "log", "-o", options).returncode == 0:
                return
            time.sleep(1)
        raise Failure("PostgreSQL did not start")

    def crash(self) -> None:
        """With no checkpoint, so that the next start recovers from the write-ahead log."""
        stopped = self._tool("pg_ctl", "stop", "-D", "pg", "-m", "immediate")
        require(stopped.returncode == 0, f"pg_ctl: {stopped.stderr}")

    def url(self, database: str) -> str:
        return f"postgres://galaxy@127.0.0.1:{self.port}/{database}"

    def socket_url(self, database: str) -> str:
        return f"{self.url(database)}?{urlencode({'host': self._folder})}"

    def psql(self, database: str, statement: str) -> str:
        done = self._tool("psql", "-XAtq", "-d", self.url(database), "-c", statement)
        require(done.returncode == 0, f"psql: {done.stderr}")
        return done.stdout

    def create(self, name: str) -> Postgres:
        self.psql("postgres", f"CREATE DATABASE {name}")
        return Postgres(self, name)
