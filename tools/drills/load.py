"""Every client committing at once."""

import random
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Self

from .client import LINES, Client
from .players import Player
from .run import Run, say, wait_until
from .server import Server

# Keeps a fast build under the rules' limit on one empire's orders in a day.
PAUSE = 0.04


def clients_for(run: Run, players: list[Player], gives_up_on_503: bool = False) -> list[Client]:
    return [Client(player, random.Random(run.random.random()), gives_up_on_503) for player in players]


class Load:
    """Runs inside a `with`, whose end waits for the answer to each client's last commit."""

    def __init__(self, clients: list[Client], servers: list[Server]) -> None:
        self.clients = clients
        self._servers = servers
        self._stop = threading.Event()

    def __enter__(self) -> Self:
        self._pool = ThreadPoolExecutor(len(self.clients))
        self._playing = [self._pool.submit(self._play, client) for client in self.clients]
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self._stop.set()
        if failure:
            for client in self.clients:
                client.is_dismissed = True
        self._pool.shutdown(wait=not failure)
        if not failure:
            self._raise_faults()

    def _play(self, client: Client) -> None:
        while not self._stop.wait(PAUSE):
            client.commit(self._servers)

    def _raise_faults(self) -> None:
        for server in self._servers:
            server.require_alive()
        for playing in self._playing:
            if playing.done():
                playing.result()

    def until(self, what: str, holds: Callable[[], object]) -> None:
        def holds_unless_failed() -> object:
            self._raise_faults()
            return holds()

        wait_until(what, holds_unless_failed)

    def until_answered_by(self, server: Server) -> None:
        def answers() -> int:
            return sum(client.answered_by[server.life] for client in self.clients)

        before = answers()
        self.until("a server acknowledged a commit", lambda: answers() > before)

    def until_all_have_committed(self) -> None:
        before = [(client, len(client.acknowledged)) for client in self.clients]
        self.until("every client committed", lambda: all(len(client.acknowledged) > count for client, count in before))


def describe(clients: list[Client]) -> None:
    commits = sum(len(client.acknowledged) for client in clients)
    illegal = sum(len(client.refused) - client.abandoned for client in clients)
    campaigns = len({client.player.campaign for client in clients})
    say(
        f"{len(clients)} clients in {campaigns} campaigns: {commits} commits ({commits * LINES} orders) acknowledged, "
        f"{illegal} illegal ones refused, {sum(client.unavailable for client in clients)} answers of 503"
    )
