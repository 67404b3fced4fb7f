"""A new site with its owner, on which a scenario founds what it needs."""

import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from typing import Any

from ..clock import Clock
from ..databases import Cluster, Database, Sqlite
from ..players import Player, found, open_lobby, set_up
from ..run import LONG_PATIENCE, Run, require
from ..server import Server
from ..web import Browser, Response, request

HOUR = 60 * 60
DAY = 24 * HOUR


def at_once(count: int, work: Callable[[int], object]) -> None:
    pool = ThreadPoolExecutor(count)
    try:
        list(pool.map(work, range(count)))
    finally:
        # After a failure or a cancelling, the others end when the server is stopped.
        pool.shutdown(wait=False)


class Site:
    """Its clock stands in the middle of a campaign's day: the Friday, or `days_earlier` before it."""

    def __init__(self, run: Run, *flags: str, database: Database | None = None, days_earlier: int = 0) -> None:
        self.database = database or (
            Cluster(run).create("site") if run.prefers_postgres else Sqlite(run.folder / "galaxy.db")
        )
        self.clock = Clock(run.folder, seconds_left=days_earlier * DAY + 12 * HOUR)
        self.server = Server(run, "server", self.database, self.clock, *flags)
        self.host: Browser = set_up(self.server)
        self.host.patience = LONG_PATIENCE
        self._accounts = 0

    @property
    def today(self) -> date:
        return (self.clock.now - timedelta(hours=4)).date()

    def found(self, slug: str, empires: int) -> list[Player]:
        numbers = range(self._accounts, self._accounts + empires)
        self._accounts += empires
        return found(self.server, self.host, slug, numbers, str(self.today))

    def open_lobby(self, slug: str) -> None:
        open_lobby(self.host, slug, str(self.today))

    def restart(self) -> None:
        self.server.kill()
        self.server.start()

    def number(self, query: str) -> int:
        [row] = self.database.rows(query)
        [value] = row.values()
        return int(value)

    def read(self, path: str) -> Response:
        """As a guest."""
        response = request(self.server.life, path, {}, patience=LONG_PATIENCE)
        require(response.status == 200, f"{path} answered {response.status}")
        return response

    def _call(self, server: Server, player: Player, route: str, orders: list[str] | None) -> Response:
        headers = {"Authorization": f"Bearer {player.token}", "Content-Type": "application/json"}
        body = None if orders is None else json.dumps({"orders": "\n".join(orders)})
        return request(server.life, f"/api/v1/campaigns/{player.campaign}{route}", headers, body)

    def api(self, player: Player, route: str, orders: list[str] | None = None) -> Any:
        response = self._call(self.server, player, route, orders)
        require(response.status == 200, f"{route} answered {response.status} to {player.name}: {response.text[:300]}")
        return json.loads(response.body)

    def send_idle_order(self, player: Player, server: Server | None = None) -> Response:
        """One that is legal on any day, and any number of times."""
        return self._call(server or self.server, player, "/orders", [f"standing {player.name} Fleet formation 1"])
