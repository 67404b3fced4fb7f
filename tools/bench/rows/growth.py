"""The time for each item shown, at ten times the usual size against the usual size."""

import re
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from statistics import mean, median

from drills.posts import SEARCHED_WORD
from drills.run import require

from .. import turns
from ..cloning import serve_copies
from ..fixtures import Fixtures
from ..load import encode, time_one
from ..plan import GROWTH
from ..sites import DAY, SLUG, Site, signed_in
from ..table import Line, at_most, judged, milliseconds

MARK_OR_NOTICE = re.compile(rb'class="glow"|<span class="tag">')
HIT = re.compile(rb'class="teaser hit"')


@dataclass
class Samples:
    site: Site
    seconds: list[float] = field(default_factory=list)
    items: list[int] = field(default_factory=list)

    def time(self, request: bytes) -> bytes:
        taken, body = time_one(self.site.port, request)
        self.seconds.append(taken)
        return body

    @property
    def per_item(self) -> float:
        require(all(self.items), "a page showed no items")
        return median(self.seconds) / mean(self.items)

    def describe(self, items: str) -> str:
        return f"{milliseconds(median(self.seconds))} for {mean(self.items):.0f} {items}"


@contextmanager
def _both_sizes(fixtures: Fixtures) -> Iterator[list[Samples]]:
    with ExitStack() as cleanup:
        sizes = fixtures.usual, fixtures.large
        yield [Samples(cleanup.enter_context(serve_copies(fixtures.run, saved, 1))[0]) for saved in sizes]


def _line(work: str, items: str, usual: Samples, large: Samples) -> Line:
    work, against = f"{work} at {GROWTH} times the size", f"Usual size, {usual.describe(items)}"
    return judged(work, large.describe(items), against, large.per_item / usual.per_item, at_most(1.5))


def _page(fixtures: Fixtures, work: str, path: str, item: re.Pattern[bytes], items: str) -> Line:
    with _both_sizes(fixtures) as sizes:
        deadline = time.monotonic() + fixtures.plan.seconds
        while time.monotonic() < deadline:
            for player in fixtures.usual.players[0]:
                for size in sizes:
                    size.items.append(len(item.findall(size.time(encode(path, signed_in(player))))))
        return _line(work, items, *sizes)


def turn(fixtures: Fixtures) -> Iterator[Line]:
    yield _page(fixtures, "Turn page", f"/c/{SLUG}/turn", MARK_OR_NOTICE, "marks and notices")


def search(fixtures: Fixtures) -> Iterator[Line]:
    yield _page(fixtures, "Search", f"/c/{SLUG}/search?q={SEARCHED_WORD}", HIT, "hits")


def commit(fixtures: Fixtures) -> Iterator[Line]:
    with _both_sizes(fixtures) as sizes:
        for day in range(fixtures.plan.commit_days):
            for size in sizes:
                size.site.clock.step(DAY if day else 0)
            for size in sizes:
                size.site.wait_until_idle()
            for player in fixtures.usual.players[0]:
                for size in sizes:
                    size.items.append(turns.orders_carried_out(size.time(turns.prepare(size.site, player))))
        yield _line("Commit", "orders", *sizes)
