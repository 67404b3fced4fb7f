"""The hardware, and the version of everything that is measured."""

import os
import platform
import re
import sqlite3
import subprocess
from pathlib import Path

CORES = len(os.sched_getaffinity(0))
PACKAGES = ["nginx", "wrk", "wordpress", "php-fpm", "mariadb-server", "postgresql"]


def _output(*command: str) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True).stdout.strip() or "unknown"
    except OSError:
        return "unknown"


def kernel_field(file: str, name: str) -> str:
    found = re.search(rf"^{name}\s*:\s*(.*)", Path("/proc", file).read_text(), re.MULTILINE)
    return found[1] if found else ""


def kernel_bytes(file: str, name: str) -> int:
    return int(kernel_field(file, name).removesuffix(" kB")) * 1024


def describe(binary: Path, folder: Path) -> str:
    hardware = [
        f"{CORES} cores of {kernel_field('cpuinfo', 'model name') or platform.machine()}",
        f"{kernel_bytes('meminfo', 'MemTotal') / 2**30:.1f} GiB of memory",
        f"data on {_output('findmnt', '--noheadings', '--output=FSTYPE', '--target', str(folder))}",
        f"Linux {platform.release()}",
        f"a load average of {os.getloadavg()[0]:.1f} at the start",
    ]
    versions = [
        _output(str(binary), "--version"),
        *(f"{name} {_output('dpkg-query', '-W', '-f', '${Version}', name)}" for name in PACKAGES),
        f"Python {platform.python_version()} with SQLite {sqlite3.sqlite_version}",
    ]
    return f"Hardware: {', '.join(hardware)}.\n\nVersions: {', '.join(versions)}."
