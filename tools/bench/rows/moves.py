"""The server's processor time for a move at a table, against that for one Galaxy II order."""

from collections.abc import Iterator
from dataclasses import dataclass

from drills.clock import FRIDAYS_END
from drills.isolation.processes import processor_seconds
from drills.players import set_up
from drills.run import require

from .. import turns
from ..cloning import serve_copies
from ..fixtures import Fixtures
from ..load import Queue, exchange
from ..seeding import HALF_DAY, join, names, open_lobby, start, todays_orders
from ..sites import SLUG, Saved, scratch_copy, serve
from ..table import Line, at_most, judged, milliseconds

GAMES = {
    "battlestar-galactica": "Battlestar Galactica",
    "galaxy-garrison": "Galaxy Garrison",
    "galactic-orders": "Galactic Orders",
}
PLAYERS = 4


@dataclass(frozen=True)
class Move:
    seat: int
    order: str


@dataclass(frozen=True)
class Script:
    """A copy of a campaign has its seed, so the same moves are legal in every copy."""

    opening: Saved
    moves: list[Move]


def _a_day_of_galaxy_ii(fixtures: Fixtures) -> Script:
    usual = fixtures.usual
    with scratch_copy(usual) as file, serve(fixtures.run, usual.now, file) as site:
        seats = enumerate(usual.players[0])
        return Script(usual, [Move(seat, order) for seat, player in seats for order in todays_orders(site, player)])


def _defaults_at_a_table(fixtures: Fixtures, game: str) -> Script:
    with serve(fixtures.run, FRIDAYS_END - HALF_DAY, None) as site:
        host = set_up(site.server)
        open_lobby(host, SLUG, FRIDAYS_END, edition=game)
        players = [join(site, host, name)[1] for name in names(PLAYERS)]
        start(host, SLUG)
        script = Script(site.save(fixtures.run.folder / f"{game}.db", players), [])
        for _ in range(fixtures.plan.table_moves):
            waiting = site.api(players[0], "/view")["state"]["waiting"]
            if not waiting:
                break
            seat = waiting[0]["who"]
            require(seat is not None, f"{game} waits for its host")
            order = site.api(players[seat], "/view")["state"]["default"]
            site.api(players[seat], "/orders", {"orders": order})
            script.moves.append(Move(seat, order))
        return script


def _cost(fixtures: Fixtures, script: Script) -> float:
    """The processor seconds for one move, and for the view that its player then fetches."""
    with serve_copies(fixtures.run, script.opening, fixtures.plan.clients) as (site, campaigns):
        for players in campaigns:
            site.api(players[0], "/view")
        site.wait_until_idle()
        pid = site.server.life.process.pid
        before, seconds, moves = processor_seconds(pid), 0.0, 0
        for players in campaigns:
            requests = []
            for move in script.moves:
                requests += [turns.commit(players[move.seat], [move.order]), turns.view(players[move.seat])]
            taken, bodies = exchange([Queue(site.port, requests)])
            moves += sum(map(turns.orders_carried_out, bodies[::2]))
            seconds += taken
            if seconds >= fixtures.plan.seconds:
                break
        return (processor_seconds(pid) - before) / moves


def measure(fixtures: Fixtures) -> Iterator[Line]:
    order = _cost(fixtures, _a_day_of_galaxy_ii(fixtures))
    against = f"A Galaxy II order and its view, {milliseconds(order)}"
    for game, title in GAMES.items():
        move = _cost(fixtures, _defaults_at_a_table(fixtures, game))
        work = f"A move and its view, in {title}"
        yield judged(work, f"{milliseconds(move)} of processor", against, move / order, at_most(1.2))
