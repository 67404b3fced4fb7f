"""A campaign that only wants to play, and times every commit."""

import os
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPException
from itertools import cycle
from statistics import median
from typing import Self

from ..run import require, say
from .processes import MEMORY_CAP, confine, forget_peak_memory, megabytes, peak_memory
from .site import Site

SLUG = "bystanders"
# Enough to stay under the rules' limit on one empire's orders in a day.
PLAYERS = 4
PAUSE = 0.1
LONGEST_COMMIT = 1.0


class Bystander:
    """Its `with` fails only at its end, so that one fault does not hide the figures of what follows."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._players = cycle(site.found(SLUG, PLAYERS))
        self._faults: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if not failure:
            require(not self._faults, "; ".join(self._faults))

    def expect(self, holds: object, otherwise: str) -> None:
        if not holds:
            self._faults.append(otherwise)

    def _commit_until(self, is_over: threading.Event) -> tuple[list[float], list[str], int]:
        """How long each commit took, what went wrong, and the server's peak memory, which its death would erase."""
        process = self._site.server.life.process
        waits, errors, memory = [], [], 0
        while True:
            is_last = is_over.wait(PAUSE)
            began = time.monotonic()
            try:
                response = self._site.send_idle_order(next(self._players))
                if response.status != 200:
                    errors.append(f"status {response.status}")
            except (OSError, HTTPException) as error:
                errors.append(repr(error))
            waits.append(time.monotonic() - began)
            memory = max(memory, peak_memory(process.pid))
            if is_last or process.poll() is not None:
                return waits, errors, memory

    @contextmanager
    def during(self, trouble: str) -> Iterator[None]:
        server = self._site.server
        confine(server.life.process.pid)
        forget_peak_memory(server.life.process.pid)
        is_over, began = threading.Event(), time.monotonic()
        with ThreadPoolExecutor(1) as pool:
            committing = pool.submit(self._commit_until, is_over)
            try:
                yield
            finally:
                took = time.monotonic() - began
                is_over.set()
                waits, errors, memory = committing.result()
                say(
                    f"{trouble}: {took:.1f} s; slowest of {len(waits)} commits {max(waits):.2f} s, "
                    f"median {median(waits):.3f} s; peak {megabytes(memory)}; load {os.getloadavg()[0]:.1f}"
                )
                server.require_alive()
        self.expect(max(waits) <= LONGEST_COMMIT, f"{trouble} held up a commit for {max(waits):.2f} s")
        self.expect(not errors, f"{trouble} made {len(errors)} commits fail, with {', '.join(sorted(set(errors)))}")
        self.expect(memory <= MEMORY_CAP, f"{trouble} took the server to {megabytes(memory)}")
