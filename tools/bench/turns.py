"""Commits of routine turns, ready to be sent and timed."""

import json

from drills.players import Player
from drills.run import require

from .load import encode
from .seeding import todays_orders
from .sites import Site, with_token


def prepare(site: Site, player: Player) -> bytes:
    body = json.dumps({"orders": "\n".join(todays_orders(site, player))}).encode()
    return encode(f"/api/v1/campaigns/{player.campaign}/orders", with_token(player), body)


def orders_carried_out(body: bytes) -> int:
    answer = json.loads(body)
    require(not answer.get("refusal"), f"an order was refused: {answer.get('refusal')}")
    return len(answer["committed"])
