"""Other people's servers, each with a folder of its own and never as root."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from drills.databases import NOBODY
from drills.run import Failure, require, wait_until


def program(pattern: str) -> str:
    """Debian keeps servers off an ordinary user's PATH, and puts PHP's version in its name."""
    found = shutil.which(pattern) or max(Path("/usr/sbin").glob(pattern), default=None)
    if not found:
        raise Failure(f"{pattern} is not installed")
    return str(found)


class Yard:
    def __init__(self, cleanup: ExitStack) -> None:
        self._cleanup = cleanup
        self._user = NOBODY if os.geteuid() == 0 else None
        self.folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="galaxy-bench-yard-")))
        if self._user is not None:
            os.chown(self.folder, self._user, self._user)

    def _spawn(self, command: list[str]) -> tuple[subprocess.Popen[bytes], Path]:
        log = self.folder / f"{Path(command[0]).name}.out"
        with log.open("wb") as output:
            process = subprocess.Popen(
                command,
                cwd=self.folder,
                env={"PATH": os.defpath, "HOME": str(self.folder)},
                user=self._user,
                group=self._user,
                extra_groups=None if self._user is None else [],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        self._cleanup.callback(process.wait)
        self._cleanup.callback(process.terminate)
        return process, log

    def call(self, *command: str) -> None:
        process, log = self._spawn(list(command))
        require(process.wait() == 0, f"{command[0]} failed: {log.read_text()[-500:]}")

    def start(self, *command: str, is_ready: Callable[[], bool]) -> None:
        process, log = self._spawn(list(command))
        wait_until(f"{command[0]} started", lambda: is_ready() or process.poll() is not None)
        require(process.poll() is None, f"{command[0]} did not start: {log.read_text()[-500:]}")
