"""Somewhere small to keep a database, which can be filled and freed."""

import errno
import os
import resource
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .run import Run
from .server import Server

MOUNT = ["mount", "-t", "tmpfs", "-o", "size=256m,mode=700", "galaxy-drill"]
UNSHARE = ["unshare", "--map-root-user", "--mount"]


@dataclass(frozen=True)
class Tmpfs:
    folder: Path
    description = "a tmpfs of its own"

    def fill(self, _: Server) -> None:
        with (self.folder / "filler").open("ab", buffering=0) as filler:
            try:
                while True:
                    filler.write(bytes(1 << 20))
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise

    def free(self, _: Server) -> None:
        (self.folder / "filler").unlink()


@dataclass(frozen=True)
class SizeLimit:
    folder: Path
    description = "NO SMALL FILESYSTEM: mounting one is not permitted, so RLIMIT_FSIZE stands in for a full disk"

    def _limit(self, server: Server, size: int | None) -> None:
        _, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.prlimit(server.life.process.pid, resource.RLIMIT_FSIZE, (hard if size is None else size, hard))

    def fill(self, server: Server) -> None:
        self._limit(server, 0)

    def free(self, server: Server) -> None:
        if not server.life.was_killed:
            self._limit(server, None)


Disk = Tmpfs | SizeLimit


def _succeeds(*command: str | Path) -> bool:
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except FileNotFoundError:
        return False


def mount(run: Run, folder: Path) -> Tmpfs | None:
    if os.geteuid() != 0 or not _succeeds(*MOUNT, folder):
        return None
    run.cleanup.callback(_succeeds, "umount", folder)
    return Tmpfs(folder)


def can_mount_in_a_namespace(folder: Path) -> bool:
    return _succeeds(*UNSHARE, *MOUNT, folder)
