"""Requests a second, against nginx and WordPress."""

import gzip
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cached_property

from drills.run import require

from .. import nginx, wordpress
from ..fixtures import Fixtures
from ..load import download, requests_a_second
from ..sites import SLUG, OnSystemClock, Site, scratch_copy, serve, signed_in
from ..table import Line, at_least, judged, rate

TITLES = {"front": "Front page", "post": "A post", "report": "A report", "feed": "The feed"}


class Pages:
    """Each figure is taken once, however many lines use it."""

    def __init__(self, fixtures: Fixtures) -> None:
        self._fixtures = fixtures
        self._rates: dict[tuple[int, str], float] = {}

    @cached_property
    def _site(self) -> Site:
        run, usual = self._fixtures.run, self._fixtures.usual
        file = run.cleanup.enter_context(scratch_copy(usual))
        return run.cleanup.enter_context(serve(run, usual.now, file, kind=OnSystemClock))

    @cached_property
    def _paths(self) -> dict[str, str]:
        newest = "SELECT slug FROM posts WHERE week IS NULL ORDER BY at DESC LIMIT 1"
        [(post, week)] = self._site.database.execute(f"SELECT ({newest}), MAX(week) FROM posts")
        ends = {"front": "", "post": f"/posts/{post}", "report": f"/reports/{week}", "feed": "/feed.atom"}
        return {page: f"/c/{SLUG}{end}" for page, end in ends.items()}

    @cached_property
    def _wordpress(self) -> int:
        return wordpress.serve(self._fixtures.run.cleanup, self._fixtures.posts)

    def _rate(self, port: int, path: str, headers: dict[str, str] | None = None) -> float:
        if (port, path) not in self._rates:
            self._rates[port, path] = requests_a_second(port, path, self._fixtures.plan.seconds, headers)
        return self._rates[port, path]

    def _wordpress_rate(self, page: str) -> float:
        newest = self._fixtures.posts[-1]
        path = {"front": "/", "feed": "/feed/atom/"}.get(page, f"/story-{newest.number}/")
        shown = gzip.decompress(download(self._wordpress, path)).decode()
        require(newest.title in shown, f"WordPress does not show the newest post at {path}")
        return self._rate(self._wordpress, path)

    def against_nginx(self, page: str) -> Iterator[Line]:
        body = download(self._site.port, self._paths[page])
        ours = self._rate(self._site.port, self._paths[page])
        with ExitStack() as cleanup:
            port = nginx.serve_files(cleanup, {page: body})
            require(download(port, f"/{page}") == body, "nginx sent other bytes")
            theirs = requests_a_second(port, f"/{page}", self._fixtures.plan.seconds)
        work = f"{TITLES[page]} ({len(body) / 1000:.1f} kB gzipped)"
        yield judged(work, rate(ours), f"nginx, {rate(theirs)}", ours / theirs, at_least(0.9))

    def against_wordpress(self, page: str) -> Iterator[Line]:
        theirs, ours = self._wordpress_rate(page), self._rate(self._site.port, self._paths[page])
        yield judged(TITLES[page], rate(ours), f"WordPress, {rate(theirs)}", ours / theirs, at_least(200))

    def turn(self) -> Iterator[Line]:
        theirs = self._wordpress_rate("front")
        ours = self._rate(self._site.port, f"/c/{SLUG}/turn", signed_in(self._fixtures.usual.players[0][0]))
        against = f"WordPress's front page, {rate(theirs)}"
        yield judged("A signed-in turn page", rate(ours), against, ours / theirs, at_least(30))
