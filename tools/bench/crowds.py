"""Takes a server with many campaigns through the end of a Friday."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from drills.players import Player
from drills.run import require, wait_until

from .machine import kernel_bytes
from .sites import Site, signed_in

READERS_PAUSE = 0.05
GZIP = {"Accept-Encoding": "gzip"}


@dataclass(frozen=True)
class Memory:
    resident: int
    peak: int


@dataclass(frozen=True)
class Friday:
    campaigns: int
    seconds: float
    latencies: list[float]
    memory: Memory


def memory_of(site: Site) -> Memory:
    status = f"{site.server.life.process.pid}/status"
    return Memory(kernel_bytes(status, "VmRSS"), kernel_bytes(status, "VmHWM"))


def visit(site: Site, campaigns: list[list[Player]]) -> None:
    def look(players: list[Player]) -> None:
        site.fetch(f"/c/{players[0].campaign}/turn", signed_in(players[0]) | GZIP)
        site.fetch(f"/c/{players[0].campaign}", GZIP)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(look, campaigns))


def _read_until(site: Site, player: Player, is_over: threading.Event) -> list[tuple[float, float]]:
    spans = []
    while True:
        began = time.perf_counter()
        site.fetch(f"/c/{player.campaign}/turn", signed_in(player) | GZIP)
        spans.append((began, time.perf_counter()))
        if is_over.wait(READERS_PAUSE):
            return spans


def pass_friday(site: Site, campaigns: list[list[Player]]) -> Friday:
    count, reports = len(campaigns), "posts WHERE week IS NOT NULL"
    earlier = site.count(reports)
    is_over = threading.Event()

    def waiting() -> int:
        return site.count(f"jobs WHERE kind = 'clock' AND due_at <= {site.clock.now.timestamp():.0f}")

    with ThreadPoolExecutor(1) as pool:
        reader = pool.submit(_read_until, site, campaigns[-1][0], is_over)
        try:
            site.clock.step(2)
            # The scheduler may sleep for a second more, and the reader's request can end its own campaign's day.
            wait_until("the reports began", lambda: waiting() < count - 1)
            began, timed = time.perf_counter(), waiting()
            wait_until("the reports were done", lambda: not waiting())
            ended = time.perf_counter()
        finally:
            is_over.set()
    require(timed, "the reports were done too soon to be timed")
    published = site.count(reports) - earlier
    require(published == count, f"{count} campaigns published {published} reports")
    spans = reader.result()
    latencies = [end - start for start, end in [span for span in spans if span[1] > began] or spans[-1:]]
    return Friday(count, (ended - began) * count / timed, latencies, memory_of(site))
