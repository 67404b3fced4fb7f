"""Compares what two servers show to guests and to each player."""

import html
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count

from .players import DEMO, Player
from .run import require
from .server import ORIGIN, Server
from .web import Response, request

SEARCHES = ["fleet", "traxon", "status+report", "%22status+report%22", "attack", "republic", "realmaa", "xyzzy"]
PUBLIC_API = ["", "/posts", "/posts?q=fleet", "/wire", "/reports", "/reports/1"]
LINK = re.compile(rf'(?:href="|src="|<loc>)(?:{re.escape(ORIGIN)})?(/[^"<#]*)')
# These depend on no database, or go on for ever.
NOT_FOLLOWED = re.compile(r"^/(assets|sign-in|register|rulesets)|/simulator")
# Made afresh for each request: a form's key and mark, an open page's name, and a new guest's CSRF token.
RANDOM = re.compile(rb'(name="(?:key|once|tab)" value="|\[&quot;tab&quot;,&quot;)[0-9a-f]{40}')
GUEST_CSRF = re.compile(rb'(name="csrf" value=")[^"]*')


def _masked(response: Response, is_guest: bool) -> bytes:
    body = RANDOM.sub(rb"\1", response.body)
    return GUEST_CSRF.sub(rb"\1", body) if is_guest else body


def _first_difference(before: bytes, after: bytes) -> str:
    first = next(at for at in count() if before[at : at + 1] != after[at : at + 1])
    shown = slice(max(0, first - 40), first + 100)
    return f"\n      {before[shown]!r}\n      {after[shown]!r}"


def _entrances(campaigns: set[str]) -> Iterator[str]:
    yield from ["/", "/sitemap.xml", "/api/v1/campaigns", f"/c/{DEMO}/disputes/1"]
    for campaign in sorted(campaigns):
        yield from (f"/c/{campaign}{page}" for page in ["/feed.atom", "/reports/1", "/reports.csv"])
        yield from (f"/c/{campaign}/search?q={words}" for words in (SEARCHES if campaign == DEMO else SEARCHES[:3]))
        yield from (f"/api/v1/campaigns/{campaign}{page}" for page in PUBLIC_API)


class Comparison:
    """It goes on past a difference, so that one does not hide the rest."""

    def __init__(self, original: Server, restored: Server, players: list[Player]) -> None:
        self._servers = original, restored
        self.differences: list[str] = []
        with ThreadPoolExecutor(2) as self._pool:
            self.public = self._crawl({player.campaign for player in players})
            self.private = sum(map(self._visit_as, players))

    def _compare(self, path: str, headers: dict[str, str]) -> Response:
        original, restored = self._pool.map(lambda server: request(server.life, path, headers), self._servers)
        require(original.status == restored.status < 500, f"{path} answered {original.status}, then {restored.status}")
        before, after = _masked(original, not headers), _masked(restored, not headers)
        if before != after:
            kinds = " and ".join(server.database.kind for server in self._servers)
            self.differences.append(f"{path}, on {kinds}:{_first_difference(before, after)}")
        return original

    def _crawl(self, campaigns: set[str]) -> int:
        entrances = list(_entrances(campaigns))
        paths = list(entrances)
        for path in paths:
            response = self._compare(path, {})
            require(response.status == 200 or path not in entrances, f"{path} answered {response.status}")
            for link in map(html.unescape, LINK.findall(response.text)):
                is_plain = re.fullmatch(r"[^?]*(\?page=\d+)?", link)
                if is_plain and link not in paths and not NOT_FOLLOWED.search(link):
                    paths.append(link)
        return len(paths)

    def _visit_as(self, player: Player) -> int:
        token, session = {"Authorization": f"Bearer {player.token}"}, {"Cookie": player.cookie}
        requests = [("/inbox", session)]
        if player.is_game_master:
            requests.append((f"/c/{player.campaign}/referee", session))
        else:
            requests += [
                (f"/api/v1/campaigns/{player.campaign}/view", token),
                (f"/api/v1/campaigns/{player.campaign}/log", token),
                (f"/c/{player.campaign}/turn", session),
            ]
        for path, headers in requests:
            status = self._compare(path, headers).status
            require(status == 200, f"{path} answered {status} to {player.name}")
        return len(requests)
