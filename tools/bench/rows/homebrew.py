"""A group's own game: the time for each item, at ten times the usual size against the usual size."""

import re
import secrets
from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import mean, median
from urllib.parse import urlencode

from drills.clock import FRIDAYS_END
from drills.players import PASSWORD, set_up
from drills.run import require
from drills.web import Browser

from ..fixtures import Fixtures
from ..load import encode, time_one
from ..plan import GROWTH
from ..seeding import HALF_DAY, open_lobby
from ..sites import DAY, SLUG, Site, serve
from ..table import Line, at_most, judged, milliseconds

HOME = f"/c/{SLUG}"
TAG = re.compile(r"<[^>]*>")
NAME = re.compile(r"\b(?:House |Army |[A-Z]+)\d+\b")
GRID_ROW = 'aria-label="Delete '
ORDER = 'id="order-'
# How many times each page is fetched in a timed turn.
ROUNDS = 6
NOTE = (
    "Median times, divided by the items. A record counts once if the page names it; a grid counts only its rows. "
    "A form is timed until its redirect"
)


@dataclass(frozen=True)
class Size:
    seats: int
    # Even, as each seat's share of the regions is, so that its first two regions lie side by side.
    columns: int
    down: int
    # Houses, regions and armies together.
    records: int

    @property
    def regions(self) -> int:
        return self.columns * self.down

    def describe(self, turns: int) -> str:
        return f"{self.seats} seats, {self.regions} regions, {self.records:,} records, {turns} turns"


USUAL = Size(seats=6, columns=10, down=6, records=300)
# A game has at most 50 seats.
LARGE = Size(seats=50, columns=30, down=20, records=3000)


@dataclass(frozen=True)
class Work:
    title: str
    item: str


TURN_PAGE = Work("a player's turn page", "record")
REFEREE_PAGE = Work("the referee's turn page", "record")
MAP = Work("the public map", "record")
GRID = Work("the grid of armies", "row")
COMMIT = Work("committing one order", "order")
CARRY_OUT = Work("carrying out a turn's orders", "order")
PUBLISH = Work("publishing a turn", "order")
WORKS = TURN_PAGE, REFEREE_PAGE, MAP, GRID, COMMIT, CARRY_OUT, PUBLISH


@dataclass
class Samples:
    seconds: list[float] = field(default_factory=list)
    items: list[int] = field(default_factory=list)

    def add(self, seconds: float, items: int) -> None:
        require(items, "a page showed no items")
        self.seconds.append(seconds)
        self.items.append(items)

    @property
    def per_item(self) -> float:
        return median(self.seconds) / mean(self.items)

    def describe(self, item: str) -> str:
        count = round(mean(self.items))
        worst = f"worst {milliseconds(max(self.seconds))} of {len(self.seconds)}"
        return f"{milliseconds(median(self.seconds))} for {count:,} {item}{'' if count == 1 else 's'} ({worst})"


class Visitor:
    """Unlike a `Browser`, it makes one request at a time, so that each can be timed."""

    def __init__(self, site: Site, browser: Browser, home: str = HOME) -> None:
        self._port, self._home = site.port, home
        self._csrf = browser.get("/sign-in").find(r'name="csrf" value="([^"]+)"')
        self._headers = {"Cookie": browser.cookie, "Content-Type": "application/x-www-form-urlencoded"}

    def get(self, path: str) -> tuple[float, str]:
        seconds, body = time_one(self._port, encode(self._home + path, self._headers))
        return seconds, body.decode()

    def post(self, path: str, **fields: str) -> float:
        # A real page's form has this mark against repeats, which costs the server a write.
        body = urlencode({**fields, "csrf": self._csrf, "once": secrets.token_hex(20)}).encode()
        return time_one(self._port, encode(self._home + path, self._headers, body), status=303)[0]


def _hex_name(column: int, row: int) -> str:
    prefix = chr(ord("A") + column // 26 - 1) if column >= 26 else ""
    return f"{prefix}{chr(ord('A') + column % 26)}{row + 1}"


class Game:
    """The map campaign's template on hexes, with the regions and armies shared evenly among the seats."""

    def __init__(self, site: Site, size: Size) -> None:
        self._site = site
        self._size = size
        self._published = 0
        self._houses = [f"House {seat + 1}" for seat in range(size.seats)]
        self._regions = [_hex_name(column, row) for row in range(size.down) for column in range(size.columns)]
        self._armies = [f"Army {at + 1}" for at in range(size.records - size.regions - size.seats)]
        self._names = {*self._houses, *self._regions, *self._armies}
        self._share = size.regions // size.seats
        self.samples = {work: Samples() for work in WORKS}
        host = set_up(site.server)
        open_lobby(host, SLUG, FRIDAYS_END, edition="homebrew")
        self._referee = Visitor(site, host)
        self._design()
        self._players = [self._join(host, seat) for seat in range(size.seats)]
        self._referee.post("/settings", do="start")
        self._use("publish")

    def _use(self, tool: str, **fields: str) -> float:
        return self._referee.post("/referee", tool=tool, **fields)

    def _design(self) -> None:
        size = self._size
        self._referee.post("/referee/file", template="map-campaign")
        self._use("delete", kind="army")
        self._use("generate", shape="hexes", columns=str(size.columns), down=str(size.down), replace="yes")
        places = [(self._houses[at // self._share], region) for at, region in enumerate(self._regions)]
        armies = (",".join([army, *places[at % size.regions]]) for at, army in enumerate(self._armies))
        sheets = {
            "house": ["Name,For a player", *(f"{house},yes" for house in self._houses)],
            "region": ["Owner,Name", *map(",".join, places)],
            "army": ["Name,Owner,Region", *armies],
        }
        for kind, rows in sheets.items():
            self._use("paste", kind=kind, rows="\n".join(rows))

    def _join(self, host: Browser, seat: int) -> Visitor:
        invitation = host.post(f"{HOME}/settings/people", do="invite", role="player").find(r'(/invite/[^"<]+)')
        # New accounts are limited by address.
        browser = Browser(self._site.server, f"198.51.100.{seat + 1}")
        browser.post(invitation, name=f"player{seat + 1}", password=PASSWORD)
        player = Visitor(self._site, browser)
        player.post("/join", name=self._houses[seat])
        return player

    def _march(self, seat: int) -> float:
        """To and fro in its own land, so that no turn has a clash to be settled by hand."""
        first = seat * self._share
        destination = self._regions[first + 1 - self._published % 2]
        return self._players[seat].post("/turn", orders=f"march {self._armies[first]} to {destination}")

    def _time_page(self, work: Work, visitor: Visitor, path: str) -> str:
        seconds, page = visitor.get(path)
        self.samples[work].add(seconds, len(self._names.intersection(NAME.findall(TAG.sub(" ", page)))))
        return page

    def _next_day(self) -> None:
        self._published += 1
        self._site.clock.step(DAY)

    def play(self, turns: int) -> None:
        for _ in range(turns):
            for seat in range(self._size.seats):
                self._march(seat)
            for tool in ("close", "carry-out", "publish"):
                self._use(tool)
            self._next_day()

    def time_orders(self, share: int) -> None:
        seats = range(share, self._size.seats, ROUNDS)
        for seat in seats:
            self.samples[COMMIT].add(self._march(seat), 1)
        self._time_page(TURN_PAGE, self._players[seats[-1]], "/turn")
        # Signed in, since a guest could be answered from the cache.
        self._time_page(MAP, self._players[seats[-1]], "/map")

    def close(self) -> None:
        self._use("close")

    def time_desk(self) -> None:
        page = self._time_page(REFEREE_PAGE, self._referee, "/referee")
        require(page.count(ORDER) == self._size.seats, "the referee was not shown an order from each seat")
        seconds, page = self._referee.get("/referee/records?kind=army")
        self.samples[GRID].add(seconds, page.count(GRID_ROW))

    def time_publication(self) -> None:
        self.samples[CARRY_OUT].add(self._use("carry-out"), self._size.seats)
        require(" 0 unanswered" in self._referee.get("/referee")[1], "an order was not carried out")
        self.samples[PUBLISH].add(self._use("publish"), self._size.seats)
        self._next_day()

    def wait_until_idle(self) -> None:
        self._site.wait_until_idle()


def _time_turn(games: list[Game]) -> None:
    """The games alternate, so that a busy spell of the machine slows both."""
    for game in games:
        game.wait_until_idle()
    for share in range(ROUNDS):
        for game in games:
            game.time_orders(share)
    for game in games:
        game.close()
    for _ in range(ROUNDS):
        for game in games:
            game.time_desk()
    for game in games:
        game.time_publication()


def measure(fixtures: Fixtures) -> Iterator[Line]:
    start, turns = FRIDAYS_END - HALF_DAY, fixtures.plan.homebrew_turns
    with serve(fixtures.run, start, None) as usual_site, serve(fixtures.run, start, None) as large_site:
        usual, large = Game(usual_site, USUAL), Game(large_site, LARGE)
        usual.play(turns)
        large.play(turns * GROWTH)
        for _ in range(fixtures.plan.homebrew_timed_turns):
            _time_turn([usual, large])
    yield Line(f"A group's own game. {NOTE}", LARGE.describe(turns * GROWTH), f"Usual size, {USUAL.describe(turns)}")
    for work in WORKS:
        small, big = usual.samples[work], large.samples[work]
        title, against = (
            f"Own game at {GROWTH} times the size: {work.title}",
            f"Usual size, {small.describe(work.item)}",
        )
        yield judged(title, big.describe(work.item), against, big.per_item / small.per_item, at_most(1.5))
