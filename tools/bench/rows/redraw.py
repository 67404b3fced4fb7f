"""A tap on Galaxy II's turn page in Chromium, at 60 planets against 8."""

import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from drills.run import require

from ..fixtures import Fixtures
from ..table import Line, at_most, judged

BROWSER_TESTS = Path(__file__).parents[3] / "end2end"
TAPS = {"open": "Tapping a planet", "collect": "Collecting from it", "everywhere": "Collect everywhere"}


def measure(fixtures: Fixtures) -> Iterator[Line]:
    require((BROWSER_TESTS / "node_modules").is_dir(), "this row needs the browser that scripts/test installs")
    command = ["npx", "playwright", "test", "--config", "bench"]
    variables = {**os.environ, "GALAXY_BIN": str(fixtures.run.binary)}
    done = subprocess.run(command, cwd=BROWSER_TESTS, env=variables, capture_output=True, text=True)
    require(done.returncode == 0, f"the browser's run failed: {done.stdout[-600:]}")
    small, large = (json.loads(line) for line in done.stdout.splitlines() if line.startswith("{"))
    for tap, work in TAPS.items():
        galaxy, against = f"{large[tap]:.1f} ms", f"At {small['planets']}, {small[tap]:.1f} ms"
        yield judged(f"{work}, at {large['planets']} planets", galaxy, against, large[tap] / small[tap], at_most(2))
