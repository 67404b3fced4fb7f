"""Scripts that run away in a campaign in play, and archives that are broken."""

import io
import zipfile

from ..run import Run, require
from .bystander import Bystander
from .site import Site

# Each with its line of Luau, and what its player must be told.
TROUBLES = {
    "an endless loop": ("while true do end", "too many steps"),
    "a memory bomb": ("local t = {} while true do table.insert(t, string.rep('x', 1e5) .. #t) end", "too much memory"),
    "one huge string": ("string.rep('x', 2e9)", "line"),
    "a slow library call": ("local t = table.create(200000, 'x') while true do table.concat(t) end", "too long"),
    "a wrong type": ("game.players()[1].gold = {}", "line 3."),
    "a huge result": ("while true do game.announce(string.rep('x', 2000)) end", "too much."),
}


def _start(site: Site, slug: str, line: str) -> None:
    """No playtest has a house of the host's name, so the script is published."""
    home = f"/c/{slug}"
    source = f"function resolve()\nif game.find('house', 'Trouble') then\n{line}\nend end\n"
    source += "function winners() return if game.turn > 1 then {} else nil end"
    site.host.post("/campaigns/new", title=slug, visibility="public", zone="UTC", day_end="04:00", edition="marches")
    version = site.host.get(f"{home}/referee/script").find(r'name="version" value="([^"]+)"')
    site.host.post(f"{home}/referee/script", do="publish", version=version, source=source).find("(is in force)")
    site.host.post(f"{home}/join", name="Trouble")
    site.host.post(f"{home}/settings/seats", do="seat-bot", character="quick")


def _zip_bomb() -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as bomb, bomb.open("script.luau", "w") as file:
        for _ in range(500):
            file.write(b" " * 1_000_000)
    return archive.getvalue()


def drill(run: Run) -> None:
    site = Site(run)
    with Bystander(site) as bystander:
        for number, (trouble, (line, cause)) in enumerate(TROUBLES.items()):
            _start(site, f"trouble-{number}", line)
            # The bot meets it too, in the turns that it imagines.
            with bystander.during(trouble):
                site.host.post(f"/c/trouble-{number}/settings", do="start")
                page = site.host.post(f"/c/trouble-{number}/turn", move="ready").text
            require("The clock has stopped" in page and cause in page, f"{trouble} was not reported with its cause")
        _start(site, "archives", "")
        bomb = _zip_bomb()
        for trouble, file, cause in [("a zip bomb", bomb, "larger than"), ("half a zip", bomb[:9999], "cut short")]:
            upload = site.host.upload("/c/archives/referee/file", "file", file, do="upload")
            with bystander.during(trouble):
                answer = upload.send(site.server.life)
            require(answer.status == 422 and cause in answer.text, f"{trouble} was not refused with its cause")
