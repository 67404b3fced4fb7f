"""One start with the clock a year ahead. Once it is corrected, days must end and backups be made."""

from ..players import PASSWORD
from ..run import Run, say, wait_until
from .bystander import Bystander
from .site import DAY, HOUR, Site

YEAR = 365 * DAY
# The scheduler and the backups each look every second or two.
PATIENCE_FOR_A_JOB = 30


def _day_ends(site: Site, slug: str) -> int:
    campaign = f"SELECT id FROM campaigns WHERE slug = '{slug}'"
    return site.number(f"SELECT COUNT(*) FROM game_log WHERE campaign_id = ({campaign}) AND input LIKE '%end-day%'")


def _until_idle(site: Site) -> None:
    due = f"SELECT COUNT(*) FROM jobs WHERE kind = 'clock' AND due_at <= {site.clock.now.timestamp():.0f}"
    wait_until("the scheduler caught up", lambda: not site.number(due))


def drill(run: Run) -> None:
    backups = run.folder / "backups"
    site = Site(run, "--backups", str(backups))
    [player, _] = site.found("older", 2)

    def until_backed_up() -> None:
        name = f"galaxy-{site.clock.now:%Y%m%d}T*.backup"
        wait_until(f"a backup was made on {site.clock.now.date()}", lambda: any(backups.glob(name)), PATIENCE_FOR_A_JOB)

    def pass_a_day() -> None:
        """Nobody visits these campaigns meanwhile, so it is the scheduler that ends their days."""
        before = {slug: _day_ends(site, slug) for slug in ["older", "newer"]}
        site.clock.step(DAY)
        wait_until(
            "a day ended in each campaign",
            lambda: all(_day_ends(site, slug) == count + 1 for slug, count in before.items()),
            PATIENCE_FOR_A_JOB,
        )
        until_backed_up()

    with Bystander(site) as bystander:
        site.server.kill()
        site.clock.step(YEAR)
        site.server.start()
        _until_idle(site)
        # The first backup comes a little after a start.
        site.clock.step(HOUR // 2)
        until_backed_up()
        say(f"a year ahead, {_day_ends(site, 'older')} days ended in each campaign, and a backup was made")
        site.server.kill()
        site.clock.step(-YEAR)
        site.server.start()
        # A year ahead, the host's session may have been cleared away as expired.
        site.host.post("/sign-in", name="owner", password=PASSWORD)

        with bystander.during("the corrected clock, and its next two days"):
            site.found("newer", 2)
            _until_idle(site)
            pass_a_day()
            pass_a_day()
        day = site.api(player, "/orders", [f"standing {player.name} Fleet formation 1"])["notices"][0]["day"]
        bystander.expect(day == str(site.today), f"on {site.today}, the older campaign's day is {day}")
        say("days ended in an older campaign and a new one, and each day had its backup")
