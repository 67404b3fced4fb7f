"""Shows that the audit can fail, by damaging copies of a database that passed it."""

import sqlite3
import zlib
from contextlib import closing

from .audit import faults
from .client import LINES, Client
from .databases import Sqlite
from .run import Run, require, say


def _damages(client: Client) -> dict[str, str]:
    """Words that the audit must say, and the SQL that should make it say them."""
    first = client.acknowledged[0]
    whole = f"input IN ({', '.join(repr(order) for order in first)})"
    return {
        f"{LINES} orders were lost": f"DELETE FROM game_log WHERE {whole}",
        "doubled": f"""INSERT INTO game_log SELECT campaign_id, sequence + 1000000, at, day, seat, input, events,
            revision, checksum FROM game_log WHERE {whole}""",
        "stored in part": f"DELETE FROM game_log WHERE input = '{first[-1]}'",
        "in sequence": f"UPDATE game_log SET sequence = -sequence WHERE {whole}",
        "split": f"UPDATE game_log SET seat = seat + 100 WHERE input = '{first[1]}'",
        "yet stored": f"UPDATE game_log SET input = '{client.refused[0][0]}' WHERE input = '{first[0]}'",
        "0 reports": "UPDATE posts SET week = NULL",
    }


def _checksum(sequence: int, events: str) -> int:
    return zlib.crc32(sequence.to_bytes(8, "little", signed=True) + events.encode())


def _cover_tracks(copy: sqlite3.Connection) -> int:
    """Recomputes what the server checks its log by, as a forger would. Returns how many rows that changed."""
    copy.create_function("checksum_of", 2, _checksum)
    checksum = "checksum_of(sequence, events)"
    length = "(SELECT COALESCE(MAX(sequence), 0) FROM game_log WHERE campaign_id = campaigns.id)"
    steps = copy.execute(f"UPDATE game_log SET checksum = {checksum} WHERE checksum IS NOT {checksum}")
    campaigns = copy.execute(f"UPDATE campaigns SET log_length = {length} WHERE log_length <> {length}")
    return steps.rowcount + campaigns.rowcount


def require_detection(run: Run, database: Sqlite, clients: list[Client]) -> None:
    damages = _damages(clients[0])
    scratch = Sqlite(run.folder / "tampered.db")
    for words, statement in damages.items():
        with closing(sqlite3.connect(database.file)) as sound, closing(sqlite3.connect(scratch.file)) as copy:
            sound.backup(copy)
            require(not _cover_tracks(copy), "a sound log's checksums or length are not those that the drill works out")
            copy.execute(statement)
            _cover_tracks(copy)
            copy.commit()
        require(any(words in fault for fault in faults(scratch, clients)), f"the audit missed this: {statement}")
    say(f"the audit caught each of {len(damages)} kinds of damage done to a copy")
