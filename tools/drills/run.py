"""What every scenario is given, and how it fails."""

import os
import random
import subprocess
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

# Seconds to wait for anything. It is generous, so that a busy machine does not fail a drill.
PATIENCE = 120
# For work that may be slow, so long as it holds nobody else up.
LONG_PATIENCE = 1800


class Failure(Exception):
    """The site broke a promise, or the drill could not test one."""


class Skipped(Exception):
    """The machine lacks a program that the scenario needs."""


@dataclass(frozen=True)
class Size:
    clients: int
    campaigns: int
    kills: int
    fillings: int
    empires: int
    days: int
    guests: int
    megabytes: int
    megapixels: int
    comments: int
    posts: int
    timeout: int


MEANINGS = {
    "clients": "players who commit at once",
    "campaigns": "campaigns that they play in",
    "kills": "times that a server is killed, or frozen in search of a shared lock",
    "fillings": "times that the disk is filled",
    "empires": "empires in the finished game, behind the frozen server's lock, and behind PgBouncer",
    "days": "days of the finished game",
    "guests": "people who read, upload or stop reading at once",
    "megabytes": "the larger import; the smaller is a tenth of it",
    "megapixels": "the abandoned picture",
    "comments": "comments with wide tables",
    "posts": "posts in the smaller export; the larger has ten times as many",
    "timeout": "the server's --timeout, for clients that stop reading",
}
FULL = Size(
    clients=50,
    campaigns=5,
    kills=100,
    fillings=5,
    empires=24,
    days=200,
    guests=6,
    megabytes=100,
    megapixels=50,
    comments=10,
    posts=1000,
    timeout=30,
)
SHORT = Size(
    clients=6,
    campaigns=2,
    kills=8,
    fillings=2,
    empires=3,
    days=8,
    guests=2,
    megabytes=1,
    megapixels=2,
    comments=2,
    posts=20,
    timeout=2,
)


@dataclass(frozen=True)
class Run:
    binary: Path
    size: Size
    seed: int
    random: random.Random
    folder: Path
    cleanup: ExitStack
    # For the scenarios that work on either database.
    prefers_postgres: bool = False

    def galaxy(self, *arguments: str) -> None:
        command = [str(self.binary), *arguments]
        done = subprocess.run(command, cwd=self.folder, env=environment(), capture_output=True, text=True)
        require(done.returncode == 0, f"galaxy {arguments[0]} exited with {done.returncode}: {done.stderr}")


def environment() -> dict[str, str]:
    """Without the settings that could point a child at somebody's real site or database."""
    return {name: value for name, value in os.environ.items() if not name.startswith(("GALAXY_", "PG"))}


def say(text: str) -> None:
    print(f"  {text}", flush=True)


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Failure(otherwise)


def wait_until(what: str, holds: Callable[[], object], patience: float = PATIENCE) -> None:
    deadline = time.monotonic() + patience
    while not holds():
        require(time.monotonic() < deadline, f"in {patience} s it never happened that {what}")
        time.sleep(0.01)
