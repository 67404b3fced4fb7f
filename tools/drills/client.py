"""A player who commits orders, and remembers what the site said of each commit."""

import json
import random
import time
from collections import Counter
from dataclasses import dataclass, field
from http.client import HTTPException

from .clock import FRIDAY
from .players import Player
from .run import PATIENCE, Failure, require
from .server import Life, Server
from .web import Response, request

LINES = 4
# One commit in so many ends with an illegal line, so that none of it may be stored.
ILLEGAL_EVERY = 10


@dataclass
class Client:
    player: Player
    random: random.Random
    # Only where a 503 is a sure refusal. When PostgreSQL dies in a commit, nobody knows the outcome.
    gives_up_on_503: bool = False
    acknowledged: list[list[str]] = field(default_factory=list)
    refused: list[list[str]] = field(default_factory=list)
    answered_by: Counter[Life] = field(default_factory=Counter)
    cut_off_by: Counter[Life] = field(default_factory=Counter)
    unavailable: int = 0
    abandoned: int = 0
    replayed: int = 0
    is_dismissed: bool = False

    def commit(self, servers: list[Server]) -> None:
        """Sends the next commit until it is answered. It names no revision, so only its key can stop a double."""
        number = len(self.acknowledged) + len(self.refused)
        orders = [f"standing {self.player.name} Fleet formation {number * LINES + line + 1}" for line in range(LINES)]
        is_legal = number % ILLEGAL_EVERY != 1
        if not is_legal:
            orders[-1] = "standing Phantom Armada formation 1"
        may_give_up = self.gives_up_on_503 and self.random.random() < 0.5
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline and not self.is_dismissed:
            life = self.random.choice(servers).life
            if life.is_serving and not life.was_killed:
                response = self._send(life, number, orders)
                if response is None:
                    # That attempt may have been stored, whatever the next one is told.
                    may_give_up = False
                elif response.status != 503:
                    self._note_answer(life, orders, is_legal, response)
                    return
                else:
                    self.unavailable += 1
                    if may_give_up:
                        self.abandoned += 1
                        self.refused.append(orders)
                        return
            time.sleep(self.random.uniform(0.02, 0.1))
        raise Failure(f"{self.player.name} had no answer to a commit in {PATIENCE} s")

    def _send(self, life: Life, number: int, orders: list[str]) -> Response | None:
        path = f"/api/v1/campaigns/{self.player.campaign}/orders"
        headers = {
            "Authorization": f"Bearer {self.player.token}",
            "Content-Type": "application/json",
            "Idempotency-Key": f"commit-{number}",
        }
        try:
            return request(life, path, headers, json.dumps({"orders": "\n".join(orders)}))
        except (OSError, HTTPException) as error:
            require(life.was_killed, f"a server that was not killed dropped a request: {error!r}")
            if not isinstance(error, ConnectionRefusedError):
                self.cut_off_by[life] += 1
            return None

    def _note_answer(self, life: Life, orders: list[str], is_legal: bool, response: Response) -> None:
        surprise = f"{orders} was answered with {response.status}: {response.text}"
        require(response.status == (200 if is_legal else 422), surprise)
        answer = json.loads(response.body)
        if is_legal:
            require(answer["committed"] == orders, surprise)
            # Friday's end raises the revision too.
            day_ends = answer["notices"][0]["day"] != FRIDAY
            require(answer["revision"] == len(self.acknowledged) + 1 + day_ends, surprise)
            self.acknowledged.append(orders)
            self.answered_by[life] += 1
            self.replayed += "Idempotent-Replayed" in response.headers
        else:
            require(answer.get("refusal", {}).get("line") == LINES, surprise)
            self.refused.append(orders)
