"""What the kernel says of the drill's own processes."""

import os
import re
import resource
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from ..run import Run, environment, require

MEGABYTE = 10**6
MEMORY_CAP = 2000 * MEGABYTE


def confine(pid: int) -> None:
    """Protects the machine. It is well above the cap, since this limit also counts memory that is never touched."""
    resource.prlimit(pid, resource.RLIMIT_DATA, (2 * MEMORY_CAP, 2 * MEMORY_CAP))
    resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))


def peak_memory(pid: int) -> int:
    """0 once the process has ended."""
    try:
        found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    except OSError:
        return 0
    return int(found[1]) * 1024 if found else 0


def forget_peak_memory(pid: int) -> None:
    Path(f"/proc/{pid}/clear_refs").write_text("5")


def processor_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def megabytes(size: int) -> str:
    return f"{size / MEGABYTE:,.{int(size < 10 * MEGABYTE)}f} MB"


@dataclass(frozen=True)
class Cost:
    seconds: float
    processor_seconds: float
    memory: int

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s ({self.processor_seconds:.1f} s of CPU), peak {megabytes(self.memory)}"


def cost_of(run: Run, *arguments: str) -> Cost:
    """Runs a command of the binary, which must succeed within the cap."""
    log, began, memory = run.folder / f"{arguments[0]}.log", time.monotonic(), 0
    with (
        log.open("w") as output,
        subprocess.Popen(
            [run.binary, *arguments], cwd=run.folder, env=environment(), stdout=output, stderr=output
        ) as process,
    ):
        try:
            confine(process.pid)
            # The peak that wait4 reports would count this process's own memory, from before the exec.
            while not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                memory = max(memory, peak_memory(process.pid))
                time.sleep(0.01)
            cost = Cost(time.monotonic() - began, processor_seconds(process.pid), memory)
        finally:
            process.kill()
    name = f"galaxy {arguments[0]}"
    require(process.returncode == 0, f"{name} exited with {process.returncode} after {cost}: {log.read_text()[-300:]}")
    require(memory <= MEMORY_CAP, f"{name} passed the cap of {megabytes(MEMORY_CAP)}: {cost}")
    return cost
