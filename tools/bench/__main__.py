"""Measures Galaxy against its targets, and prints a Markdown table. docs/performance.md gives the method."""

import argparse
import os
import random
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from drills.run import SHORT, Failure, Run

from . import machine
from .fixtures import Fixtures
from .plan import FULL, SMOKE
from .rows import bots, commits, footprint, friday, growth, homebrew, moves, redraw, scripts, simulate
from .rows.pages import TITLES, Pages
from .table import HEADING, Line

Row = Callable[[], Iterator[Line]]

SEED = 1
NAMES = """A row is chosen by its name, or by any word of it:
  nginx-front      nginx-post      nginx-report      nginx-feed
  wordpress-front  wordpress-post  wordpress-report  wordpress-feed  wordpress-turn
  bare-order  bare-commit  table-move  bots  postgres
  growth-turn  growth-commit  growth-search  homebrew  script
  redraw  friday  simulate  memory-demo  memory-crowd  disk"""
# The Debian packages that a row needs, by the first word of its name. php-fpm brings opcache with it.
PACKAGES = {
    "nginx": "nginx-light wrk",
    "wordpress": "nginx-light wrk wordpress wordpress-theme-twentytwentyone "
    "php-cli php-fpm php-mysql php-xml mariadb-server",
    "postgres": "postgresql",
}


def _rows(fixtures: Fixtures) -> dict[str, Row]:
    pages = Pages(fixtures)
    return {
        **{f"nginx-{page}": partial(pages.against_nginx, page) for page in TITLES},
        **{f"wordpress-{page}": partial(pages.against_wordpress, page) for page in TITLES},
        "wordpress-turn": pages.turn,
        "bare-order": partial(commits.order, fixtures),
        "bare-commit": partial(commits.turn, fixtures),
        "table-move": partial(moves.measure, fixtures),
        "bots": partial(bots.measure, fixtures),
        "postgres": partial(commits.on_postgres, fixtures),
        "growth-turn": partial(growth.turn, fixtures),
        "growth-commit": partial(growth.commit, fixtures),
        "growth-search": partial(growth.search, fixtures),
        "homebrew": partial(homebrew.measure, fixtures),
        "script": partial(scripts.measure, fixtures),
        "redraw": partial(redraw.measure, fixtures),
        "friday": partial(friday.measure, fixtures),
        "simulate": partial(simulate.measure, fixtures),
        "memory-demo": partial(footprint.demo, fixtures),
        "memory-crowd": partial(footprint.crowd, fixtures),
        "disk": partial(footprint.disk, fixtures),
    }


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "scripts/bench", description=__doc__, epilog=NAMES, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rows", nargs="*", metavar="ROW", help="the rows to measure (default: all)")
    parser.add_argument("--seconds", type=int, help=f"the length of each timed load (default: {FULL.seconds})")
    parser.add_argument("--smoke", action="store_true", help="tiny sizes, which only show that the benchmark works")
    parser.add_argument("--packages", action="store_true", help="only list the Debian packages that the rows need")
    return parser


def _is_chosen(name: str, word: str) -> bool:
    return word in (name, *name.split("-"))


def _packages(rows: list[str]) -> list[str]:
    return sorted({package for name in rows for package in PACKAGES.get(name.split("-")[0], "").split()})


def _measure(name: str, row: Row) -> bool:
    """Prints its lines at once, so that they outlast whatever happens to a later row."""
    began = time.monotonic()
    try:
        for line in row():
            print(line, flush=True)
    except Exception as error:
        if not isinstance(error, Failure):
            traceback.print_exc()
        print(Line(name, str(error) or repr(error), result="**failed**"), flush=True)
        return False
    finally:
        if not sys.stdout.isatty():
            print(f"{name} took {time.monotonic() - began:.0f} s", file=sys.stderr)
    return True


def main() -> int:
    parser = _parser()
    options = parser.parse_args()
    binary = Path(os.environ.get("GALAXY_BIN", "")).resolve()
    plan = SMOKE if options.smoke else FULL
    if options.seconds is not None:
        if options.seconds < 1:
            parser.error("--seconds must be at least 1")
        plan = replace(plan, seconds=options.seconds)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # The yardsticks may run as another user, who must read the files written for them.
    os.umask(0o022)
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="galaxy-bench-")))
        rows = _rows(Fixtures(Run(binary, SHORT, SEED, random.Random(SEED), folder, cleanup), plan))
        for word in options.rows:
            if not any(_is_chosen(name, word) for name in rows):
                parser.error(f"no row is called {word}")
        chosen = [name for name in rows if any(_is_chosen(name, word) for word in options.rows or [name])]
        if options.packages:
            print(*_packages(chosen))
            return 0
        if not binary.is_file():
            parser.error("GALAXY_BIN must be the path of a binary")
        print(f"{machine.describe(binary, folder)}\n\n{HEADING}", flush=True)
        measured = [_measure(name, rows[name]) for name in chosen]
    return 0 if all(measured) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
