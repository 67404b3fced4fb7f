"""A Galaxy server on a database of its own, and the saved state from which one starts."""

import json
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from drills.clock import FRIDAYS_END, Clock
from drills.databases import Cluster, Sqlite
from drills.players import Player
from drills.run import Run, require, wait_until
from drills.server import Server
from drills.web import Response, request

DAY = 24 * 60 * 60
SLUG = "rim"
NO_BACKUPS = ("--backup-every", "0")


@dataclass(frozen=True)
class Saved:
    file: Path
    now: datetime
    # A list for each campaign.
    players: list[list[Player]]


class OnSystemClock(Server):
    """As deployed. Reading a clock file would be much of the cost of a cached page."""

    def try_start(self) -> bool:
        if "--clock-file" in self._command:
            at = self._command.index("--clock-file")
            del self._command[at : at + 2]
        return super().try_start()


def signed_in(player: Player) -> dict[str, str]:
    return {"Cookie": player.cookie}


def with_token(player: Player) -> dict[str, str]:
    return {"Authorization": f"Bearer {player.token}", "Content-Type": "application/json"}


@dataclass(frozen=True)
class Node:
    """One server, on either kind of database."""

    run: Run
    server: Server
    clock: Clock

    @property
    def port(self) -> int:
        return self.server.life.port

    def fetch(self, path: str, headers: dict[str, str] | None = None, body: str | None = None) -> Response:
        response = request(self.server.life, path, headers or {}, body)
        require(response.status == 200, f"{path} answered {response.status}: {response.text[:300]}")
        return response

    def api(self, player: Player, route: str, body: object = None) -> Any:
        path = f"/api/v1/campaigns/{player.campaign}{route}"
        return json.loads(self.fetch(path, with_token(player), None if body is None else json.dumps(body)).body)

    def count(self, rows: str) -> int:
        return int(self.server.database.rows(f"SELECT COUNT(*) AS count FROM {rows}")[0]["count"])

    def is_idle(self) -> bool:
        return not self.count(f"jobs WHERE due_at <= {self.clock.now.timestamp():.0f}")

    def wait_until_idle(self) -> None:
        wait_until("the scheduler caught up", self.is_idle)


@dataclass(frozen=True)
class Site(Node):
    """The only server of a SQLite database, which stays open so that it is cheap to watch."""

    file: Path
    database: sqlite3.Connection

    def count(self, rows: str) -> int:
        return int(self.database.execute(f"SELECT COUNT(*) FROM {rows}").fetchall()[0][0])

    def save(self, file: Path, players: list[Player]) -> Saved:
        self.wait_until_idle()
        with closing(sqlite3.connect(file)) as copy:
            self.database.backup(copy)
        return Saved(file, self.clock.now, [players])


@contextmanager
def _scope(run: Run, now: datetime) -> Iterator[tuple[Run, Clock]]:
    """A folder and a clock for some servers, which are stopped at the end."""
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(dir=run.folder)))
        yield replace(run, folder=folder, cleanup=cleanup), Clock(folder, int((FRIDAYS_END - now).total_seconds()))


@contextmanager
def serve(run: Run, now: datetime, file: Path | None, *flags: str, kind: type[Server] = Server) -> Iterator[Site]:
    """It changes the database that it is given. With none, it starts a new one."""
    with _scope(run, now) as (run, clock):
        file = file or run.folder / "galaxy.db"
        server = kind(run, "galaxy", Sqlite(file), clock, *NO_BACKUPS, *flags)
        with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True, timeout=30)) as database:
            yield Site(run, server, clock, file, database)


@contextmanager
def serve_on_postgres(run: Run, now: datetime, file: Path) -> Iterator[list[Node]]:
    """Moves a SQLite database into a new cluster, and starts two servers on it."""
    with _scope(run, now) as (run, clock):
        database = Cluster(run).create("site")
        run.galaxy("backup", "--database", Sqlite(file).url, "site.backup")
        run.galaxy("restore", "--moving", "--database", database.url, "site.backup")
        # Otherwise the first commits would be planned without statistics, and share the disk with the restored rows.
        database.execute("VACUUM ANALYZE")
        database.execute("CHECKPOINT")
        yield [Node(run, Server(run, name, database, clock, *NO_BACKUPS), clock) for name in ("first", "second")]


@contextmanager
def scratch_copy(saved: Saved) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=saved.file.parent) as folder:
        yield shutil.copyfile(saved.file, Path(folder, "galaxy.db"))
