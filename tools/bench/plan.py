"""How much is built, and for how long each thing is measured."""

from dataclasses import dataclass

EMPIRES = 6
GROWTH = 10


@dataclass(frozen=True)
class Plan:
    seconds: int
    days: int
    posts: int
    clients: int
    commit_days: int
    # The smaller crowd. The larger is GROWTH times as many.
    campaigns: int
    crowd_days: int
    crowd_posts: int
    games: int
    settled_days: int
    # A multiple of the clients, so that each has as much to do.
    postgres_campaigns: int
    table_moves: int
    bots: int
    # A day's end takes longer as the empires grow.
    bot_days: int
    # Played in the usual game before any is timed. The larger game plays GROWTH times as many.
    homebrew_turns: int
    homebrew_timed_turns: int


FULL = Plan(
    seconds=3,
    days=90,
    posts=200,
    clients=32,
    commit_days=6,
    campaigns=100,
    crowd_days=13,
    crowd_posts=20,
    games=60,
    settled_days=21,
    postgres_campaigns=96,
    table_moves=200,
    bots=24,
    bot_days=50,
    homebrew_turns=20,
    homebrew_timed_turns=7,
)
SMOKE = Plan(
    seconds=1,
    days=8,
    posts=6,
    clients=4,
    commit_days=2,
    campaigns=4,
    crowd_days=2,
    crowd_posts=2,
    games=2,
    settled_days=2,
    postgres_campaigns=8,
    table_moves=20,
    bots=3,
    bot_days=2,
    homebrew_turns=0,
    homebrew_timed_turns=2,
)
