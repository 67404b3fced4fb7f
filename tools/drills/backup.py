"""A site backed up under load and moved to PostgreSQL, then played there and moved back."""

from collections.abc import Callable

from .audit import audit, promised_now
from .client import Client
from .clock import Clock
from .databases import Cluster, Database, Sqlite
from .load import Load, clients_for, describe
from .pages import Comparison
from .players import Player, demo_players, found_campaigns
from .run import Run, require, say
from .server import Server

# A small site can be backed up between two commits.
TRIES_TO_OVERLAP = 10


def _back_up_under_load(run: Run, source: Server, target: Database, clients: list[Client], clock: Clock) -> None:
    file = f"busy-{source.database.kind}.backup"
    with Load(clients, [source]) as load:
        load.until_all_have_committed()
        clock.step()
        for _ in range(TRIES_TO_OVERLAP):
            promised = promised_now(clients)
            run.galaxy("backup", "--database", source.database.url, "--replace", file)
            if meanwhile := sum(promised_now(clients).values()) - sum(promised.values()):
                break
        require(meanwhile, "no commit was acknowledged during a backup")
        load.until_all_have_committed()
    run.galaxy("restore", "--database", target.url, file)
    audit(target, clients, promised)
    say(
        f"{source.database.kind} to {target.kind} under load: all {sum(promised.values())} earlier commits are there, "
        f"and only whole ones; {meanwhile} were acknowledged while the backup ran"
    )


def _move(
    run: Run, source: Server, create: Callable[[str], Database], clients: list[Client], demo: list[Player], clock: Clock
) -> tuple[Server, list[str]]:
    _back_up_under_load(run, source, create("busy"), clients, clock)
    target, file = create("quiet"), f"quiet-{source.database.kind}.backup"
    run.galaxy("backup", "--database", source.database.url, file)
    # Any other restore signs everyone out.
    run.galaxy("restore", "--moving", "--database", target.url, file)
    audit(target, clients)
    restored = Server(run, f"restored-{target.kind}", target, clock)
    players = [*demo, *(client.player for client in clients)]
    compared = Comparison(source, restored, players)
    say(
        f"{source.database.kind} to {target.kind} at rest: of {compared.public} public responses "
        f"and {compared.private} to {len(players)} players, {len(compared.differences)} differ"
    )
    source.kill()
    return restored, compared.differences


def drill(run: Run) -> None:
    cluster = Cluster(run)
    clock = Clock(run.folder, seconds_left=1)
    server = Server(run, "original", Sqlite(run.folder / "original.db"), clock, "--demo")
    demo = demo_players(server)
    require(demo, "the demo printed no sign-in links")
    clients = clients_for(run, found_campaigns(server, run.size))
    server, there = _move(run, server, cluster.create, clients, demo, clock)
    _, back = _move(run, server, lambda name: Sqlite(run.folder / f"{name}.db"), clients, demo, clock)
    describe(clients)
    require(not there + back, "\n    ".join(["pages differ after a restore:", *there[:10], *back[:10]]))
