"""Fills a new site with campaigns and players, through its own forms."""

import re
from dataclasses import dataclass, replace

from .clock import FRIDAY
from .run import Size
from .server import Server
from .web import Browser

PASSWORD = "correct horse battery"
DEMO = "galaxy-ii"
HOMEBREW_DEMO = "marches"


@dataclass(frozen=True)
class Player:
    name: str
    campaign: str
    cookie: str
    token: str
    is_game_master: bool = False


def _with_token(browser: Browser, name: str, campaign: str) -> Player:
    page = browser.post("/account/tokens", name="drill", play="yes", campaign="", days="", current_password=PASSWORD)
    return Player(name, campaign, browser.cookie, page.find(r"(galaxy_[\w-]{20,})"))


def _join(server: Server, host: Browser, campaign: str, number: int) -> Player:
    # Letters, so that the only number in an order is the one that identifies it.
    name = f"Realm{chr(ord('a') + number // 26)}{chr(ord('a') + number % 26)}"
    invitation = host.post(f"/c/{campaign}/settings/people", do="invite", role="player").find(r'(/invite/[^"<]+)')
    browser = Browser(server, f"198.51.100.{number + 1}")
    browser.post(invitation, name=name, password=PASSWORD)
    browser.post(f"/c/{campaign}/join", name=name, homeworld=f"{name} Home", army=f"{name} Army", fleet=f"{name} Fleet")
    return _with_token(browser, name, campaign)


def set_up(server: Server) -> Browser:
    """The owner, who hosts every campaign."""
    host = Browser(server)
    host.post(server.links("setup")[0], name="owner", password=PASSWORD)
    return host


def open_lobby(host: Browser, slug: str, start_date: str = FRIDAY) -> None:
    host.post("/campaigns/new", title=slug, visibility="public", zone="UTC", day_end="04:00", start_date=start_date)


def found(server: Server, host: Browser, slug: str, numbers: range, start_date: str = FRIDAY) -> list[Player]:
    """The game starts at once. No two players of a site can have one number."""
    open_lobby(host, slug, start_date)
    players = [_join(server, host, slug, number) for number in numbers]
    host.post(f"/c/{slug}/settings", do="start").find("(The game is under way)")
    return players


def found_campaigns(server: Server, size: Size) -> list[Player]:
    host = set_up(server)
    return [
        player
        for index in range(size.campaigns)
        for player in found(server, host, f"war-{index + 1}", range(index, size.clients, size.campaigns))
    ]


def demo_of(browser: Browser) -> str | None:
    """The first demo campaign in which a signed-in browser has a seat. The game master has none."""
    found = re.search(r'href="/c/([\w-]+)/turn"', browser.get("/").text)
    return found[1] if found else None


def demo_players(server: Server) -> list[Player]:
    players = []
    for number, link in enumerate(server.links("link"), 1):
        browser = Browser(server)
        browser.post(link)
        seated_in = demo_of(browser)
        player = _with_token(browser, f"demo player {number}", seated_in or HOMEBREW_DEMO)
        players.append(replace(player, is_game_master=seated_in is None))
    return players
