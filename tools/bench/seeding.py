"""Founds a campaign through the site's forms, and plays it through the API."""

from datetime import UTC, datetime, timedelta

from drills import posts, routine
from drills.players import PASSWORD, Player, set_up
from drills.run import require
from drills.web import Browser

from .plan import EMPIRES
from .sites import DAY, SLUG, Node, Site

HALF_DAY = timedelta(hours=12)
REPLAN_EVERY = 30
MESSAGE = "Our fleets will keep to their own skies this week, if yours do. Shall we talk of trade on Friday?"


def todays_orders(node: Node, player: Player) -> list[str]:
    return routine.plan(node.api(player, "/view")["state"]["position"])


def open_lobby(host: Browser, slug: str, first_end: datetime, **fields: str) -> None:
    # An end before noon falls on the date after its day's.
    calendar = {"day_end": f"{first_end:%H:%M}", "start_date": f"{first_end - HALF_DAY:%Y-%m-%d}"}
    host.post("/campaigns/new", title=slug, visibility="public", zone="UTC", **calendar, **fields)


def join(site: Site, host: Browser, name: str, **entry: str) -> tuple[Browser, Player]:
    invitation = host.post(f"/c/{SLUG}/settings/people", do="invite", role="player").find(r'(/invite/[^"<]+)')
    browser = Browser(site.server)
    browser.post(invitation, name=name, password=PASSWORD)
    browser.post(f"/c/{SLUG}/join", name=name, **entry)
    page = browser.post("/account/tokens", name="bench", play="yes", days="", current_password=PASSWORD)
    return browser, Player(name, SLUG, browser.cookie, page.find(r"(galaxy_[\w-]{20,})"))


def start(host: Browser, slug: str) -> None:
    host.post(f"/c/{slug}/settings", do="start").find("(The game is under way)")


def names(count: int) -> list[str]:
    return [f"Realm{chr(ord('a') + seat)}" for seat in range(count)]


class Campaign:
    """It starts at the site's present time, which must be a whole hour and becomes the middle of its day."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._started = site.clock.now
        self._day = 0
        self._orders: dict[Player, list[str]] = {}
        self.host = set_up(site.server)
        open_lobby(self.host, SLUG, self._started + HALF_DAY)
        joined = [
            join(site, self.host, name, homeworld=f"{name} Home", army=f"{name} Army", fleet=f"{name} Fleet")
            for name in names(EMPIRES)
        ]
        self._browsers = [browser for browser, _ in joined]
        self.players = [player for _, player in joined]
        start(self.host, SLUG)

    def take_turns(self) -> None:
        for seat, player in enumerate(self.players):
            if self._day % REPLAN_EVERY == 0 or not routine.is_settled(self._orders[player]):
                self._orders[player] = todays_orders(self._site, player)
            answer = self._site.api(player, "/orders", {"orders": "\n".join(self._orders[player])})
            require(not answer.get("refusal"), f"an order was refused: {answer.get('refusal')}")
            # A message a week also keeps each session from lapsing.
            if self._day % 7 == seat:
                letter = {f"to-{(seat + 1) % EMPIRES}": "yes", "message": MESSAGE}
                self._browsers[seat].post(f"/c/{SLUG}/turn/messages", **letter)

    def play_until(self, day: int) -> None:
        while self._day < day:
            self.take_turns()
            self._site.clock.step(DAY)
            self._day += 1

    def publish(self, count: int) -> list[posts.Post]:
        """Brings the blog up to `count` posts, spread over as many days as have been played."""
        span = timedelta(days=self._day)
        # The import goes by the system's clock, and publishes nothing that is dated later.
        written = posts.write(count, min(self._started, datetime.now(UTC) - span), span / count)
        export = self._site.run.folder / "posts.xml"
        export.write_text(posts.as_export(written), encoding="utf-8")
        self._site.run.galaxy("import", "--database", self._site.server.database.url, "--campaign", SLUG, str(export))
        stored = self._site.count("posts WHERE week IS NULL AND is_published")
        require(stored == count, f"the blog has {stored} posts in place of {count}")
        return written
