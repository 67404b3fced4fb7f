"""A turn of Entente with 34 units, and a bot's turn in it, against the commit of one Galaxy II order."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from drills.clock import FRIDAYS_END
from drills.players import PASSWORD, set_up
from drills.run import require
from drills.web import Browser

from .. import turns
from ..cloning import serve_copies
from ..fixtures import Fixtures
from ..load import time_one
from ..seeding import HALF_DAY, open_lobby
from ..sites import Site, serve
from ..table import Line, at_most, judged, milliseconds
from .homebrew import Visitor

GAME = Path(__file__).resolve().parents[3] / "content" / "games" / "entente" / "game.md"
UNITS = 34

Row = dict[str, Any]


class Position:
    """The opening units, and armies on the empty land nearest to each power, until there are enough."""

    def __init__(self) -> None:
        records = tomllib.loads(GAME.read_text(encoding="utf-8").split("+++")[1])["game"]["records"]
        self.powers: list[str] = [power["name"] for power in records["power"]]
        self._regions: dict[str, Row] = {region["name"]: region for region in records["region"]}
        taken = {unit["region"] for unit in records["unit"]}
        empty = [name for name in self._regions if self._is_land(name) and name not in taken]
        share = len(empty) // len(self.powers)
        self.added = [
            {"name": f"Army in {name}", "owner": self.powers[at // share], "region": name, "type": "Army"}
            for at, name in enumerate(empty[: UNITS - len(taken)])
        ]
        self._units: list[Row] = records["unit"] + self.added
        require(len(self._units) == UNITS, "the map has no room for the units")

    def _is_land(self, name: str) -> bool:
        return not self._regions[name].get("sea") and "coast_of" not in self._regions[name]

    def _steps(self, unit: Row) -> list[str]:
        borders = self._regions[unit["region"]]["borders"].split("; ")
        if unit["type"] == "Fleet":
            return [name for name in borders if self._regions[name].get("sea")]
        return [name for name in borders if self._is_land(name)]

    def orders(self, power: str) -> str:
        """Every second unit moves. Each other supports one of those moves if it can, and otherwise moves too."""
        moves = [(unit, self._steps(unit)[0]) for unit in self._units[::2]]
        lines = []
        for unit in (unit for unit in self._units if unit["owner"] == power):
            helped = [(mover, to) for mover, to in moves if to in self._steps(unit)]
            if helped and unit not in self._units[::2]:
                lines.append(f"support {unit['name']} helping {helped[0][0]['name']} into {helped[0][1]}")
            else:
                lines.append(f"move {unit['name']} to {self._steps(unit)[0]}")
        return "\n".join(lines)


class Games:
    """A new campaign for each sample, so that each has the same position."""

    def __init__(self, site: Site) -> None:
        self._site, self._host, self._position = site, set_up(site.server), Position()
        self._browsers: list[Browser] = []
        self._count = 0

    def _join(self, home: str, seat: int) -> Visitor:
        invitation = self._host.post(f"{home}/settings/people", do="invite", role="player").find(r'(/invite/[^"<]+)')
        if seat == len(self._browsers):
            self._browsers.append(Browser(self._site.server))
            self._browsers[seat].post(invitation, name=f"player{seat}", password=PASSWORD)
        else:
            self._browsers[seat].post(invitation)
        player = Visitor(self._site, self._browsers[seat], home)
        player.post("/join", name=self._position.powers[seat])
        return player

    def _lobby(self, people: int) -> tuple[Visitor, list[Visitor]]:
        self._count += 1
        open_lobby(self._host, f"game-{self._count}", FRIDAYS_END, edition="entente")
        home = f"/c/game-{self._count}"
        host = Visitor(self._site, self._host, home)
        rows = ["Name,Owner,Region", *(f"{it['name']},{it['owner']},{it['region']}" for it in self._position.added)]
        host.post("/referee", tool="paste", kind="unit", rows="\n".join(rows))
        return host, [self._join(home, seat) for seat in range(people)]

    def resolve(self) -> float:
        """The last player's "ready", which resolves the turn, publishes it and opens the next."""
        host, players = self._lobby(len(self._position.powers))
        host.post("/settings", do="start")
        for player, power in zip(players, self._position.powers, strict=True):
            player.post("/turn", orders=self._position.orders(power) + ("" if player is players[-1] else "\nready"))
        self._site.wait_until_idle()
        seconds = players[-1].post("/turn", orders="ready")
        require(host.get("/reports/2")[1].count(". It ") >= UNITS, "the report does not have every unit's order")
        return seconds

    def seat_a_bot(self) -> float:
        """A bot that is seated in a running game takes its turn before the host is answered."""
        host, players = self._lobby(len(self._position.powers) - 1)
        host.post("/settings", do="start")
        self._site.wait_until_idle()
        seconds = host.post("/settings/seats", do="seat-bot", character="searching")
        require("(bot) is ready" in players[0].get("/turn")[1], "the bot did not take its turn")
        return seconds


def _one_order(fixtures: Fixtures) -> float:
    with serve_copies(fixtures.run, fixtures.usual, 1) as (site, [players]):
        site.api(players[0], "/view")
        requests = [request for player in players for request in turns.prepare_singly(site, player)]
        return median(time_one(site.port, request)[0] for request in requests)


def measure(fixtures: Fixtures) -> Iterator[Line]:
    order, samples = _one_order(fixtures), range(fixtures.plan.homebrew_timed_turns)
    with serve(fixtures.run, FRIDAYS_END - HALF_DAY, None) as site:
        games = Games(site)
        turn, bot = median(games.resolve() for _ in samples), median(games.seat_a_bot() for _ in samples)
    against = f"Committing one Galaxy II order, {milliseconds(order)}"
    yield judged(
        f"Resolving a turn of Entente with {UNITS} units", milliseconds(turn), against, turn / order, at_most(10)
    )
    yield judged("A searching bot's turn in that position", milliseconds(bot), against, bot / order, at_most(300))
