"""Memory and disk."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from drills.players import DEMO, HOMEBREW_DEMO, demo_of
from drills.web import Browser

from ..crowds import GZIP, Memory, memory_of
from ..fixtures import Fixtures
from ..sites import OnSystemClock, serve
from ..table import Line, at_most, judged, megabytes

PUBLIC = ["", "/archive", "/reports", "/wire", "/players", "/rules", "/questions", "/feed.atom", "/search?q=fleet"]
PRIVATE = ["/turn", "/turn/diplomacy", "/turn/intelligence", "/turn/technology", "/turn/history", "/turn/log"]
TABLES = [f"/c/{game}/turn" for game in ("battlestar-galactica", "galaxy-garrison", "galactic-orders")]
OWN_PAGES = {
    DEMO: [f"/c/{DEMO}{page}" for page in PRIVATE],
    HOMEBREW_DEMO: [f"/c/{HOMEBREW_DEMO}/turn"],
    None: [f"/c/{HOMEBREW_DEMO}/referee"],
}
POST_OR_ASSET = re.compile(rf'(?:href|src)="(/c/{DEMO}/(?:posts|reports|empires|images)/[^"#]+|/assets/[^"#]+)')


def _line(work: str, memory: Memory, budget: float) -> Line:
    used = f"{megabytes(memory.resident)} (peak {megabytes(memory.peak)})"
    return judged(work, used, f"A budget of {megabytes(budget)}", memory.resident / budget, at_most(1))


def demo(fixtures: Fixtures) -> Iterator[Line]:
    with serve(fixtures.run, datetime.now(UTC), None, "--demo", kind=OnSystemClock) as site:
        public = ["/", *(f"/c/{DEMO}{page}" for page in PUBLIC)]
        for path in sorted({link for page in public for link in POST_OR_ASSET.findall(site.fetch(page).text)}):
            site.fetch(path, GZIP)
        for link in site.server.links("link"):
            browser = Browser(site.server)
            browser.post(link)
            for path in [*public, "/inbox", *OWN_PAGES.get(demo_of(browser), TABLES)]:
                site.fetch(path, {"Cookie": browser.cookie} | GZIP)
        yield _line("Memory, serving the demo", memory_of(site), 55e6)


def crowd(fixtures: Fixtures) -> Iterator[Line]:
    friday = fixtures.crowded_friday
    yield _line(f"Memory, with {friday.campaigns:,} active campaigns", friday.memory, 250e6)


def _bytes_in_use(file: Path) -> int:
    query = "SELECT (page_count - freelist_count) * page_size"
    query += " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
    with closing(sqlite3.connect(file)) as database:
        return int(database.execute(query).fetchone()[0])


def disk(fixtures: Fixtures) -> Iterator[Line]:
    with serve(fixtures.run, datetime.now(UTC), None) as empty:
        size = _bytes_in_use(fixtures.usual.file) - _bytes_in_use(empty.file)
    yield Line(
        f"Database, for a campaign of {fixtures.plan.days} days and {fixtures.plan.posts} posts", megabytes(size)
    )
