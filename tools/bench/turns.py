"""Requests to the API, ready to be sent and timed."""

import json

from drills.players import Player
from drills.run import require

from .load import encode
from .seeding import todays_orders
from .sites import Node, with_token


def commit(player: Player, orders: list[str]) -> bytes:
    body = json.dumps({"orders": "\n".join(orders)}).encode()
    return encode(f"/api/v1/campaigns/{player.campaign}/orders", with_token(player), body)


def view(player: Player) -> bytes:
    return encode(f"/api/v1/campaigns/{player.campaign}/view", with_token(player))


def prepare(node: Node, player: Player) -> bytes:
    """Today's routine turn, in one commit."""
    return commit(player, todays_orders(node, player))


def prepare_singly(node: Node, player: Player) -> list[bytes]:
    """Today's routine turn, in a commit for each order."""
    return [commit(player, [order]) for order in todays_orders(node, player)]


def orders_carried_out(body: bytes) -> int:
    answer = json.loads(body)
    require(not answer.get("refusal"), f"an order was refused: {answer.get('refusal')}")
    return len(answer["committed"])
