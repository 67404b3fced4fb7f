"""SQLite's disk filled and freed under load, and full as Friday ends."""

import subprocess
import sys
import time
from dataclasses import asdict

from . import disks
from .audit import audit
from .client import Client
from .clock import Clock
from .databases import Sqlite
from .load import Load, clients_for, describe
from .players import found_campaigns
from .run import Run, require, say
from .server import Server
from .web import request

# Of the site's clock, for each filling. It is long enough for the heartbeat to fall due.
SECONDS_FULL = 40
PUBLIC_PAGES = ["", "/wire", "/players", "/reports", "/feed.atom", "/search?q=fleet"]


def _read_pages(server: Server, clients: list[Client]) -> int:
    campaigns = sorted({client.player.campaign for client in clients})
    paths = ["/", *(f"/c/{campaign}{page}" for campaign in campaigns for page in PUBLIC_PAGES)]
    for path in paths:
        status = request(server.life, path, {}).status
        require(status == 200, f"on a full disk, {path} answered {status}")
    return len(paths)


def _until_all_are_refused(load: Load, disk: disks.Disk, server: Server) -> None:
    before = [(client, client.unavailable) for client in load.clients]

    def all_are_refused() -> bool:
        # SQLite reuses the room in its log, and may give some back.
        disk.fill(server)
        return all(client.unavailable > count for client, count in before)

    load.until("every client was refused with 503", all_are_refused)


def _drill(run: Run, disk: disks.Disk) -> None:
    say(disk.description)
    fillings = run.size.fillings
    database = Sqlite(disk.folder / "galaxy.db")
    clock = Clock(run.folder, seconds_left=fillings // 2 * SECONDS_FULL + SECONDS_FULL // 2)
    server = Server(run, "server", database, clock)
    clients = clients_for(run, found_campaigns(server, run.size), gives_up_on_503=True)
    pages = kills = 0
    with Load(clients, [server]) as load:
        load.until_all_have_committed()
        for filling in range(fillings):
            _until_all_are_refused(load, disk, server)
            clock.step(SECONDS_FULL)
            # The scheduler looks once a second, and must meet the full disk too.
            time.sleep(1.2)
            _until_all_are_refused(load, disk, server)
            pages += _read_pages(server, clients)
            # The server either recovers by itself, or dies with its failed writes still in SQLite's log.
            if filling % 2:
                disk.free(server)
            else:
                server.kill()
                disk.free(server)
                server.start()
                kills += 1
            load.until_all_have_committed()
    server.kill()

    describe(clients)
    say(f"{fillings} fillings, one across Friday's end; {kills} ended in a kill; {pages} public pages read while full")
    say(f"{sum(client.abandoned for client in clients)} commits that met a 503 were never sent again")
    audit(database, clients)
    say("none lost, doubled, split or out of order; nothing refused was stored; one report in each campaign")


def drill(run: Run) -> None:
    folder = run.folder / "disk"
    folder.mkdir()
    if tmpfs := disks.mount(run, folder):
        _drill(run, tmpfs)
    elif disks.can_mount_in_a_namespace(folder):
        say("again, in a mount namespace:")
        command = [*disks.UNSHARE, sys.executable, "-m", __package__, "full-disk", f"--seed={run.seed}"]
        with subprocess.Popen([*command, *(f"--{name}={value}" for name, value in asdict(run.size).items())]) as child:
            try:
                require(child.wait() == 0, "see above")
            finally:
                child.terminate()
    else:
        _drill(run, disks.SizeLimit(folder))
