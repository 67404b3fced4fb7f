"""The command line."""

import argparse
import os
import random
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from http.client import HTTPException
from pathlib import Path

from . import backup, crashes, full_disk
from .isolation import exports, imports, pictures, postgres, record, scripts, tables, wrong_clock
from .run import FULL, MEANINGS, SHORT, Failure, Run, Size, Skipped

SCENARIOS: dict[str, Callable[[Run], None]] = {
    "postgres": crashes.on_postgres,
    "sqlite": crashes.on_sqlite,
    "full-disk": full_disk.drill,
    "backup": backup.drill,
    "record": record.drill,
    "import": imports.drill,
    "export": exports.drill,
    "uploads": pictures.abandoned_uploads,
    "stalled-readers": pictures.stalled_readers,
    "wide-tables": tables.drill,
    "scripts": scripts.drill,
    "wrong-clock": wrong_clock.drill,
    "frozen-server": postgres.frozen_server,
    "database-down": postgres.database_down,
    "pgbouncer": postgres.through_pgbouncer,
}


def passes(name: str, binary: Path, size: Size, seed: int, prefers_postgres: bool) -> bool:
    print(f"{name}, with seed {seed}", flush=True)
    began = time.monotonic()
    folder = Path(tempfile.mkdtemp(prefix=f"galaxy-drill-{name}-"))
    try:
        with ExitStack() as cleanup:
            SCENARIOS[name](Run(binary, size, seed, random.Random(seed), folder, cleanup, prefers_postgres))
    except Skipped as reason:
        print(f"  SKIPPED: {reason}", flush=True)
        shutil.rmtree(folder)
        return True
    except (Failure, OSError, HTTPException) as failure:
        print(f"  FAILED: {failure}\n  The logs are kept in {folder}", flush=True)
        return False
    shutil.rmtree(folder)
    print(f"  passed in {time.monotonic() - began:.0f} s", flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="scripts/drill", description=sys.modules[__package__].__doc__, epilog="GALAXY_BIN names the binary."
    )
    parser.add_argument("scenarios", nargs="*", metavar="SCENARIO", help=f"{', '.join(SCENARIOS)}; by default, all")
    parser.add_argument("--short", action="store_true", help="use small sizes")
    parser.add_argument(
        "--on-postgres", action="store_true", help="use PostgreSQL for those from record to wrong-clock"
    )
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="repeat a run's random choices")
    for name, meaning in MEANINGS.items():
        defaults = f"{getattr(FULL, name)}, or {getattr(SHORT, name)} with --short"
        parser.add_argument(f"--{name}", type=int, metavar="N", help=f"{meaning} ({defaults})")
    options = parser.parse_intermixed_args()
    sizes = {name: value for name, value in vars(options).items() if name in MEANINGS and value is not None}
    if too_small := [name for name, value in sizes.items() if value < 1]:
        parser.error(f"--{too_small[0]} must be at least 1")
    if unknown := [name for name in options.scenarios if name not in SCENARIOS]:
        parser.error(f"there is no scenario {unknown[0]}; choose from {', '.join(SCENARIOS)}")
    binary = Path(os.environ.get("GALAXY_BIN", "target/debug/galaxy")).resolve()
    if not (binary.is_file() and os.access(binary, os.X_OK)):
        parser.error(f"{binary} is not a program; run cargo build, or set GALAXY_BIN")

    # So that a cancelled run still stops its servers and unmounts its disk.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    size = replace(SHORT if options.short else FULL, **sizes)
    try:
        results = [
            passes(name, binary, size, options.seed, options.on_postgres) for name in options.scenarios or SCENARIOS
        ]
    except KeyboardInterrupt:
        return 130
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
