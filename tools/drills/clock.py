"""The file from which every server takes the time."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

FRIDAY = "2027-01-08"
FRIDAYS_END = datetime(2027, 1, 9, 4, tzinfo=UTC)


class Clock:
    """It moves by seconds, since a server that starts after a jump records an outage."""

    def __init__(self, folder: Path, seconds_left: int) -> None:
        self.file = folder / "clock"
        self.now = FRIDAYS_END - timedelta(seconds=seconds_left)
        self.step(0)

    def step(self, seconds: int = 1) -> None:
        self.now += timedelta(seconds=seconds)
        # A starting server must never find the file half written.
        fresh = self.file.with_suffix(".new")
        fresh.write_text(self.now.isoformat())
        fresh.replace(self.file)
