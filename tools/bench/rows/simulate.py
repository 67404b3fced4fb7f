"""`galaxy simulate` on two threads, against one."""

import json
import subprocess
from collections.abc import Iterator
from typing import Any

from drills.run import environment, require

from ..fixtures import Fixtures
from ..table import Line, at_least, judged


def _simulate(fixtures: Fixtures, threads: int) -> tuple[float, dict[str, Any]]:
    options = ["--games", str(fixtures.plan.games), "--seed", str(fixtures.run.seed), "--threads", str(threads)]
    command = [str(fixtures.run.binary), "simulate", "--json", *options]
    done = subprocess.run(command, cwd=fixtures.run.folder, env=environment(), capture_output=True, text=True)
    require(done.returncode == 0, f"galaxy simulate exited with {done.returncode}: {done.stderr[:300]}")
    result = json.loads(done.stdout)
    return result.pop("seconds"), result


def measure(fixtures: Fixtures) -> Iterator[Line]:
    (one, expected), (two, result) = _simulate(fixtures, 1), _simulate(fixtures, 2)
    require(result == expected, "the same seed gave different results on one thread and on two")
    work = f"`simulate`, {result['games']} games on two threads"
    yield judged(work, f"{two:.2f} s", f"One thread, {one:.2f} s, with the same result", one / two, at_least(1.8))
