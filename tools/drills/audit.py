"""Holds what a database contains against what the clients were told."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from .client import LINES, Client
from .clock import FRIDAY
from .databases import Database, Sqlite
from .run import require

# By player: how many commits had been acknowledged at some moment.
Promised = dict[str, int]

# The server stores a snapshot with each commit that passes a multiple of this.
STEPS_BETWEEN_SNAPSHOTS = 128

SEATS = """
    SELECT users.name, entrants.campaign_id, entrants.seat, drafts.revision,
        (SELECT COUNT(*) FROM api_replies WHERE api_replies.user_id = users.id) AS replies,
        (SELECT COUNT(*) FROM game_log WHERE campaign_id = entrants.campaign_id AND input LIKE '%end-day%') AS day_ends
    FROM entrants JOIN users ON users.id = entrants.user_id
    LEFT JOIN drafts ON drafts.campaign_id = entrants.campaign_id AND drafts.seat = entrants.seat
"""
ORDERS = "SELECT campaign_id, seat, input FROM game_log WHERE seat IS NOT NULL ORDER BY campaign_id, sequence"
CAMPAIGNS = f"""
    SELECT slug, log_length,
        (SELECT COUNT(*) FROM game_log WHERE campaign_id = campaigns.id) AS steps,
        (SELECT MAX(sequence) FROM game_log WHERE campaign_id = campaigns.id) AS last_step,
        (SELECT sequence FROM snapshots WHERE campaign_id = campaigns.id) AS snapshot,
        (SELECT COUNT(*) FROM game_log WHERE campaign_id = campaigns.id AND input LIKE '%end-day%') AS day_ends,
        (SELECT COUNT(*) FROM posts WHERE campaign_id = campaigns.id AND week IS NOT NULL) AS reports,
        (SELECT COUNT(*) FROM posts WHERE campaign_id = campaigns.id AND week = 1) AS first_reports,
        (SELECT COUNT(DISTINCT day = '{FRIDAY}') FROM game_log
            WHERE campaign_id = campaigns.id AND seat IS NOT NULL) AS sides_of_friday
    FROM campaigns WHERE is_demo = 0
"""


def promised_now(clients: list[Client]) -> Promised:
    return {client.player.name: len(client.acknowledged) for client in clients}


def _order_faults(client: Client, stored: list[str], promised: int) -> Iterator[str]:
    acknowledged = [order for commit in client.acknowledged for order in commit]
    counts = Counter(stored)
    refused = {order for commit in client.refused for order in commit}
    for fault, orders in {
        "lost": [order for order in acknowledged[: promised * LINES] if order not in counts],
        "doubled": [order for order, count in counts.items() if count > 1],
        "refused, yet stored": [order for order in stored if order in refused],
    }.items():
        if orders:
            yield f"{len(orders)} orders were {fault}, such as '{orders[0]}'"
    if len(stored) % LINES:
        yield "a commit is stored in part"
    if stored != acknowledged[: len(stored)]:
        yield "the log is not the acknowledged orders in sequence"


def _player_faults(database: Database, clients: list[Client], promised: Promised) -> Iterator[str]:
    steps = defaultdict(list)
    positions = defaultdict(list)
    for position, row in enumerate(database.rows(ORDERS)):
        steps[row["campaign_id"], row["seat"]].append(row["input"])
        positions[row["campaign_id"], row["seat"]].append(position)
    seats = {row["name"]: row for row in database.rows(SEATS)}
    for client in clients:
        name = client.player.name
        if name not in seats:
            yield f"{name} has no empire"
            continue
        seat = seats[name]
        key = seat["campaign_id"], seat["seat"]
        yield from (f"{name}: {fault}" for fault in _order_faults(client, steps[key], promised[name]))
        firsts, lasts = positions[key][::LINES], positions[key][LINES - 1 :: LINES]
        if any(last - first != LINES - 1 for first, last in zip(firsts, lasts, strict=False)):
            yield f"{name}: a commit is split by another player's orders"
        if not len(steps[key]) // LINES == (seat["revision"] or 0) - seat["day_ends"] == seat["replies"]:
            yield f"{name}: the log, the draft's revision and the stored answers disagree"


def _campaign_faults(database: Database, is_final: bool) -> Iterator[str]:
    for row in database.rows(CAMPAIGNS):
        last, snapshot = row["last_step"], row["snapshot"] or 0
        if not row["steps"] == last == row["log_length"]:
            yield f"{row['slug']}: the log has a gap"
        if not last - last % STEPS_BETWEEN_SNAPSHOTS <= snapshot <= last:
            yield f"{row['slug']}: the log ends at step {last}, but its snapshot is of step {snapshot}"
        if (row["day_ends"], row["reports"], row["first_reports"]) not in [
            (1, 1, 1),
            *([] if is_final else [(0, 0, 0)]),
        ]:
            yield f"{row['slug']}: Friday ended {row['day_ends']} times, with {row['reports']} reports"
        if is_final and row["sides_of_friday"] != 2:
            yield f"{row['slug']}: orders were not committed both before and after Friday's end"


def faults(database: Database, clients: list[Client], promised: Promised | None = None) -> list[str]:
    """With `promised`, the database is a copy taken under load, which may lack later commits and Friday's end."""
    found = [
        *_player_faults(database, clients, promised or promised_now(clients)),
        *_campaign_faults(database, is_final=promised is None),
    ]
    if isinstance(database, Sqlite) and database.rows("PRAGMA integrity_check") != [{"integrity_check": "ok"}]:
        found.append("the file is corrupt")
    return found


def audit(database: Database, clients: list[Client], promised: Promised | None = None) -> None:
    found = faults(database, clients, promised)
    require(not found, "\n    ".join([f"{database.kind} has {len(found)} faults:", *found[:20]]))
