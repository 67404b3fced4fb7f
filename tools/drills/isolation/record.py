"""A long game's record, read and downloaded by several guests at once, and then verified."""

import filecmp
from datetime import date
from functools import partial

from .. import routine
from ..players import Player
from ..run import Run, require, say
from ..web import download
from .bystander import Bystander
from .processes import cost_of, megabytes
from .site import DAY, Site, at_once

SLUG = "saga"
REPLAN_EVERY = 30


def _play_to_a_draw(site: Site, players: list[Player], days: int) -> None:
    orders: dict[Player, list[str]] = {}
    for day in range(days - 1):
        for player in players:
            if day % REPLAN_EVERY == 0 or not routine.is_settled(orders[player]):
                orders[player] = routine.plan(site.api(player, "/view")["state"]["position"])
            site.api(player, "/orders", orders[player])
        # Or the host's session would lapse.
        site.host.get("/account")
        site.clock.step(DAY)
    for player in players:
        site.api(player, "/orders", ["vote draw"])


def _read_day(site: Site, day: date, _guest: int) -> None:
    site.read(f"/c/{SLUG}/record?day={day}").find(r"(standing|collect|vote draw)")


def drill(run: Run) -> None:
    size = run.size
    site = Site(run, "--backup-every", "0", days_earlier=size.days - 1)
    first_day = site.today
    _play_to_a_draw(site, site.found(SLUG, size.empires), size.days)
    say(f"{size.empires} empires played {size.days} days, in {site.number('SELECT COUNT(*) FROM game_log'):,} steps")
    files = [run.folder / f"record-{guest}.json" for guest in range(size.guests)]
    with Bystander(site) as bystander:
        site.restart()
        for name, day in {"first": first_day, "last": site.today}.items():
            with bystander.during(f"{size.guests} guests reading the {name} day"):
                at_once(size.guests, partial(_read_day, site, day))
        with bystander.during(f"{size.guests} guests downloading it"):
            at_once(size.guests, lambda guest: download(site.server.life, f"/c/{SLUG}/record.json", {}, files[guest]))
        require(all(filecmp.cmp(files[0], file, shallow=False) for file in files[1:]), "the downloads differ")
        say(f"galaxy verify, on {megabytes(files[0].stat().st_size)}: {cost_of(run, 'verify', str(files[0]))}")
