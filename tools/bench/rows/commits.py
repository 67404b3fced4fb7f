"""Commits a second, against bare transactions in the same database."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import mean

from drills.players import Player

from .. import bare, turns
from ..cloning import serve_copies, serve_copies_on_postgres
from ..fixtures import Fixtures
from ..load import Queue, exchange
from ..plan import Plan
from ..sites import DAY, Node
from ..table import Line, at_least, judged, rate

Prepare = Callable[[Node, Player], list[bytes]]


@dataclass
class Commits:
    seconds: float = 0
    # How many each commit carried out.
    orders: list[int] = field(default_factory=list)

    def line(self, clients: str, yardstick: bare.Bare, target: float) -> Line:
        size = "one order" if max(self.orders) == 1 else f"a turn of {mean(self.orders):.0f} orders"
        ours = len(self.orders) / self.seconds
        ratio = ours / yardstick.per_second
        return judged(f"Committing {size}, {clients}", rate(ours), str(yardstick), ratio, at_least(target))


def _whole(node: Node, player: Player) -> list[bytes]:
    return [turns.prepare(node, player)]


def _queues(nodes: Sequence[Node], campaigns: list[list[Player]], clients: int, prepare: Prepare) -> list[Queue]:
    """A client keeps to one server, and a campaign's seats alternate between the servers."""
    queues = [Queue(nodes[client % len(nodes)].port, []) for client in range(clients)]
    for seat, players in enumerate(zip(*campaigns, strict=True)):
        for campaign, player in enumerate(players):
            client = (campaign + seat % len(nodes)) % clients
            queues[client].requests.extend(prepare(nodes[client % len(nodes)], player))
    return queues


def _play(nodes: Sequence[Node], campaigns: list[list[Player]], plan: Plan, prepare: Prepare) -> Commits:
    """Plays whole days, and leaves the campaigns with a turn to take."""
    commits = Commits()
    while commits.seconds < plan.seconds:
        nodes[0].wait_until_idle()
        taken, bodies = exchange(_queues(nodes, campaigns, plan.clients, prepare))
        commits.seconds += taken
        commits.orders += map(turns.orders_carried_out, bodies)
        nodes[0].clock.step(DAY)
    nodes[0].wait_until_idle()
    return commits


def _on_sqlite(fixtures: Fixtures, prepare: Prepare, target: float) -> Line:
    plan = fixtures.plan
    with serve_copies(fixtures.run, fixtures.usual, plan.clients) as (site, campaigns):
        commits = _play([site], campaigns, plan, prepare)
        site.server.kill()
        yardstick = bare.fastest(site.server.database, plan.clients, plan.seconds)
    return commits.line(f"{plan.clients} clients", yardstick, target)


def order(fixtures: Fixtures) -> Iterator[Line]:
    yield _on_sqlite(fixtures, turns.prepare_singly, 0.3)


def turn(fixtures: Fixtures) -> Iterator[Line]:
    yield _on_sqlite(fixtures, _whole, 0.2)


def on_postgres(fixtures: Fixtures) -> Iterator[Line]:
    plan = fixtures.plan
    with serve_copies_on_postgres(fixtures.run, fixtures.settled, plan.postgres_campaigns) as (nodes, campaigns):
        loads = [_play(nodes, campaigns, plan, prepare) for prepare in (turns.prepare_singly, _whole)]
        for node in nodes:
            node.server.kill()
        yardstick = bare.fastest(nodes[0].server.database, plan.clients, plan.seconds)
    clients = f"{plan.clients} clients, on PostgreSQL with {len(nodes)} servers and {len(campaigns)} campaigns"
    for commits in loads:
        yield commits.line(clients, yardstick, 0.2)
