"""The slowest commit in one campaign while another's day ends with bots, against its usual time on a quiet site."""

import json
import time
from collections.abc import Iterator
from datetime import timedelta
from itertools import cycle, islice
from statistics import median

from drills.clock import FRIDAYS_END
from drills.players import Player
from drills.run import PATIENCE, require

from .. import turns
from ..fixtures import Fixtures
from ..load import time_one
from ..seeding import HALF_DAY, Campaign, open_lobby, start
from ..sites import DAY, Site, serve
from ..table import Line, at_most, judged, milliseconds

SLUG = "bots"
CHARACTERS = ["expander", "warlord", "trader"]
ORDERS = f"game_log WHERE seat IS NOT NULL AND campaign_id = (SELECT id FROM campaigns WHERE slug = '{SLUG}')"
# The two campaigns' days end at different times, so that no timed commit has to end its own.
UNTIL_THE_BOTS_DAY_ENDS = DAY // 4
PAUSE = 0.005
QUIET_COMMITS = 30
# Seconds with no job due and no order from a bot, after which a day's end is taken to be over.
LULL = 0.3


class Bystander:
    def __init__(self, site: Site, players: list[Player]) -> None:
        self._site = site
        self._requests = cycle([turns.commit(each, [f"standing {each.name} Fleet formation 1"]) for each in players])

    def time_a_commit(self) -> float:
        time.sleep(PAUSE)
        taken, body = time_one(self._site.port, next(self._requests))
        require(turns.orders_carried_out(body) == 1, "a commit carried out no order")
        return taken


def _is_running(site: Site) -> bool:
    return bool(json.loads(site.fetch(f"/api/v1/campaigns/{SLUG}").body)["stage"] == "running")


def _end_the_bots_day(site: Site, bystander: Bystander) -> list[float]:
    """How long each of the bystander's commits took meanwhile."""
    earlier = orders = site.count(ORDERS)
    waits = []
    site.clock.step(UNTIL_THE_BOTS_DAY_ENDS)
    began = last_busy = time.monotonic()
    while time.monotonic() < last_busy + LULL:
        require(time.monotonic() < began + PATIENCE, f"a day did not end in {PATIENCE} s")
        waits.append(bystander.time_a_commit())
        seen, orders = orders, site.count(ORDERS)
        if orders > seen or not site.is_idle():
            last_busy = time.monotonic()
    require(orders > earlier or not _is_running(site), "a day ended with no order from a bot")
    return waits


def measure(fixtures: Fixtures) -> Iterator[Line]:
    plan = fixtures.plan
    quiet: list[float] = []
    slowest: list[float] = []
    with serve(fixtures.run, FRIDAYS_END - HALF_DAY, None) as site:
        campaign = Campaign(site)
        bystander = Bystander(site, campaign.players)
        open_lobby(campaign.host, SLUG, site.clock.now + timedelta(seconds=UNTIL_THE_BOTS_DAY_ENDS))
        for character in islice(cycle(CHARACTERS), plan.bots):
            campaign.host.post(f"/c/{SLUG}/settings/seats", do="seat-bot", character=character)
        start(campaign.host, SLUG)
        while len(slowest) < plan.bot_days and _is_running(site):
            site.wait_until_idle()
            time.sleep(LULL)
            quiet += [bystander.time_a_commit() for _ in range(QUIET_COMMITS)]
            slowest.append(max(_end_the_bots_day(site, bystander)))
            site.clock.step(DAY - UNTIL_THE_BOTS_DAY_ENDS)
    work = f"The slowest commit in another campaign, while {len(slowest)} days end with {plan.bots} bots"
    ours = f"{milliseconds(max(slowest))} (on the median day, {milliseconds(median(slowest))})"
    against = f"A quiet site, median {milliseconds(median(quiet))} (worst {milliseconds(max(quiet))} of {len(quiet)})"
    yield judged(work, ours, against, max(slowest) / median(quiet), at_most(10))
