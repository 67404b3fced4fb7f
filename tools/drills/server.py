"""One `galaxy serve`, through all of its lives."""

import re
import subprocess
import threading
from dataclasses import dataclass, field
from pathlib import Path

from .clock import Clock
from .databases import Database
from .run import Failure, Run, environment, require, wait_until

# It is only ever printed. With every server given the same one, pages can be compared without masking it.
ORIGIN = "http://galaxy.test"


@dataclass(eq=False)
class Life:
    """From a start to a kill. Each has a new port, since a client's socket could take the last one."""

    process: subprocess.Popen[str]
    console: list[str] = field(default_factory=list)
    port: int = 0
    is_serving: bool = False
    was_killed: bool = False

    def follow(self, log: Path) -> None:
        assert self.process.stdout
        with self.process.stdout as output, log.open("a", buffering=1) as file:
            for line in output:
                file.write(line)
                if not self.is_serving:
                    self.console.append(line)
                    if address := re.search(r'"address":"127\.0\.0\.1:(\d+)"', line):
                        self.port = int(address[1])
                    self.is_serving = line.startswith("Galaxy is serving")


class Server:
    def __init__(self, run: Run, name: str, database: Database, clock: Clock, *flags: str) -> None:
        self.database = database
        self.lives: list[Life] = []
        self._log = run.folder / f"{name}.log"
        self._command = [
            *(str(run.binary), "serve", "--database", database.url, "--clock-file", str(clock.file)),
            *("--listen", "127.0.0.1:0", "--base-url", ORIGIN, "--trusted-proxy", "127.0.0.1"),
            *("--log-format", "json", *flags),
        ]
        run.cleanup.callback(self.kill)
        self.start()

    @property
    def life(self) -> Life:
        return self.lives[-1]

    def try_start(self) -> bool:
        process = subprocess.Popen(
            self._command,
            cwd=self._log.parent,
            env=environment(),
            # A pipe, and SIGXFSZ left ignored as Python has it, let the server outlive a limit on file sizes.
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            restore_signals=False,
            text=True,
        )
        life = Life(process)
        self.lives.append(life)
        reader = threading.Thread(target=life.follow, args=[self._log], daemon=True)
        reader.start()
        wait_until("the server started", lambda: life.is_serving or not reader.is_alive())
        return life.is_serving

    def start(self) -> None:
        if not self.try_start():
            raise Failure(f"the server did not start: {''.join(self.life.console)}")

    def kill(self) -> None:
        for life in self.lives[-1:]:
            life.was_killed = True
            life.process.kill()
            life.process.wait()

    def require_alive(self) -> None:
        code = self.life.process.poll()
        require(code is None or self.life.was_killed, f"a server exited by itself, with {code}")

    def links(self, kind: str) -> list[str]:
        """The paths of the one-time links that it printed as it last started."""
        return re.findall(rf"/{kind}/\S+", "".join(self.life.console))
