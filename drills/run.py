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


class Failure(Exception):
    """The site broke a promise, or the drill could not test one."""


@dataclass(frozen=True)
class Size:
    clients: int
    campaigns: int
    kills: int
    fillings: int


FULL = Size(clients=50, campaigns=5, kills=100, fillings=5)
SHORT = Size(clients=6, campaigns=2, kills=8, fillings=2)


@dataclass(frozen=True)
class Run:
    binary: Path
    size: Size
    seed: int
    random: random.Random
    folder: Path
    cleanup: ExitStack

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


def wait_until(what: str, holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not holds():
        require(time.monotonic() < deadline, f"in {PATIENCE} s it never happened that {what}")
        time.sleep(0.01)
