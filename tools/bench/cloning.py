"""Makes many campaigns of one, by copying its rows and its accounts while no server runs."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from drills.players import Player
from drills.run import Run

from .sites import Node, Saved, Site, scratch_copy, serve, serve_on_postgres

NOT_COPIED = {"links", "user_links", "invitations", "deliveries"}
# What must differ between copies, other than ids.
REWRITTEN = {
    ("campaigns", "slug"): "slug || '-' || :copy",
    ("users", "name"): "name || '-' || :copy",
    ("users", "name_key"): "name_key || '-' || :copy",
    ("users", "is_owner"): "0",
    ("sessions", "token_hash"): "reissued(token_hash, :copy)",
    ("api_tokens", "token_hash"): "reissued(token_hash, :copy)",
}


def _secret(original: str, copy: int) -> str:
    return f"{original[:-8]}{copy:08x}"


def _digest(purpose: str, secret: str) -> str:
    return hashlib.sha256(f"{purpose}\0{secret}".encode()).hexdigest()


def _player(player: Player, copy: int) -> Player:
    cookie, token = _secret(player.cookie, copy), _secret(player.token, copy)
    return replace(player, campaign=f"{player.campaign}-{copy}", cookie=cookie, token=token)


def _statements(database: sqlite3.Connection) -> Iterator[str]:
    """Taken from the schema, so that a new table is copied too. Each copy's ids follow the last one's."""

    def shifted(column: str, table: str) -> str:
        return f"{column} + :copy * (SELECT MAX(id) FROM original.{table})"

    for (table,) in database.execute("SELECT name FROM original.sqlite_schema WHERE type = 'table'").fetchall():
        parents = dict(database.execute('SELECT "from", "table" FROM pragma_foreign_key_list(?)', [table]))
        if table in NOT_COPIED or not (parents or table in ("users", "campaigns")):
            continue
        parents.setdefault("id", table)
        columns = [name for (name,) in database.execute("SELECT name FROM pragma_table_info(?)", [table])]
        values = [
            shifted(name, parents[name]) if name in parents else REWRITTEN.get((table, name), f'"{name}"')
            for name in columns
        ]
        yield f"INSERT INTO main.{table} SELECT {', '.join(values)} FROM original.{table}"
    columns = [name for (name,) in database.execute("SELECT name FROM pragma_table_info('post_search')")]
    yield (
        f"INSERT INTO main.post_search (rowid, {', '.join(columns)}) "
        f"SELECT {shifted('rowid', 'posts')}, {', '.join(columns)} FROM original.post_search"
    )


def _multiply(saved: Saved, file: Path, count: int) -> list[list[Player]]:
    [players] = saved.players
    secrets = [("session", player.cookie.partition("=")[2]) for player in players]
    secrets += [("api", player.token) for player in players]
    known = {_digest(*secret): secret for secret in secrets}

    def reissued(digest: str, copy: int) -> str:
        purpose, secret = known.get(digest, ("unused", digest))
        return _digest(purpose, _secret(secret, copy))

    with closing(sqlite3.connect(file)) as database:
        database.create_function("reissued", 2, reissued)
        database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -200000")
        database.execute("ATTACH ? AS original", [str(saved.file)])
        for statement in list(_statements(database)):
            database.executemany(statement, ({"copy": copy} for copy in range(1, count)))
        database.commit()
    # Otherwise the server's first commits would wait for all this to reach the disk.
    with file.open("rb") as written:
        os.fsync(written.fileno())
    return [players, *([_player(player, copy) for player in players] for copy in range(1, count))]


@contextmanager
def serve_copies(run: Run, saved: Saved, count: int) -> Iterator[tuple[Site, list[list[Player]]]]:
    with scratch_copy(saved) as file:
        campaigns = _multiply(saved, file, count)
        with serve(run, saved.now, file) as site:
            yield site, campaigns


@contextmanager
def serve_copies_on_postgres(run: Run, saved: Saved, count: int) -> Iterator[tuple[list[Node], list[list[Player]]]]:
    with scratch_copy(saved) as file:
        campaigns = _multiply(saved, file, count)
        with serve_on_postgres(run, saved.now, file) as nodes:
            yield nodes, campaigns
