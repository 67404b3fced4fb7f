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


FULL = Plan(
    seconds=3, days=90, posts=200, clients=32, commit_days=6, campaigns=100, crowd_days=13, crowd_posts=20, games=60
)
SMOKE = Plan(seconds=1, days=8, posts=6, clients=3, commit_days=2, campaigns=4, crowd_days=2, crowd_posts=2, games=2)
