"""Large pictures, sent by people who then leave, and asked for by clients that never read them."""

import math
import socket
import struct
import time
import zlib
from collections.abc import Iterable
from contextlib import ExitStack
from itertools import repeat
from pathlib import Path

from ..run import Run, require, say, wait_until
from ..web import Upload, connect
from .bystander import Bystander
from .site import Site

SLUG = "gallery"
CHANNELS = 4
# Opaque blue, with 16 bits to a channel. At 50 megapixels, that is the most that the site will decode.
DEEP_PIXEL = bytes.fromhex("2000 4000 8000 ffff")
# Long enough for the server to begin decoding.
SECONDS_BEFORE_LEAVING = 0.1
# The site keeps a transparent picture of this size as it is. Its 10 MB are more than a socket's buffers hold.
NOISE_SIDE = 1600
ESTABLISHED = "01"


def _png(side: int, bits: int, rows: Iterable[bytes]) -> bytes:
    def chunk(kind: bytes, content: bytes) -> bytes:
        return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))

    packer = zlib.compressobj(1)
    pixels = b"".join(packer.compress(b"\0" + row) for row in rows) + packer.flush()
    head = struct.pack(">IIBBBBB", side, side, bits, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", head) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def _form(site: Site, picture: bytes) -> Upload:
    site.open_lobby(SLUG)
    return site.host.upload(f"/c/{SLUG}/newsroom/new", "image", picture, do="upload", alt="A map")


def _store(site: Site, upload: Upload) -> str:
    """Returns the picture's address."""
    answer = upload.send(site.server.life)
    require("/images/" in answer.text, f"the picture was refused with {answer.status}: {answer.text[:300]}")
    return answer.find(rf"(/c/{SLUG}/images/[\w.]+)")


def abandoned_uploads(run: Run) -> None:
    site, side = Site(run), math.isqrt(run.size.megapixels * 10**6)
    upload = _form(site, _png(side, 16, repeat(DEEP_PIXEL * side, side)))
    trouble = f"{run.size.guests} abandoned uploads of {side} by {side} pixels, and one that waits"
    with Bystander(site) as bystander, bystander.during(trouble):
        for _ in range(run.size.guests):
            with connect(site.server.life) as connection:
                connection.request("POST", upload.path, upload.body, upload.headers)
                time.sleep(SECONDS_BEFORE_LEAVING)
        _store(site, upload)


def _ports_connected_to(port: int) -> set[int]:
    """Those whose connections the server on `port` has not closed."""
    rows = [line.split()[1:4] for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    return {
        int(remote[-4:], 16) for local, remote, state in rows if int(local[-4:], 16) == port and state == ESTABLISHED
    }


def _ask_and_stop_reading(site: Site, path: str, sockets: ExitStack) -> int | None:
    """Returns the client's port; none if the server said that it has no room for another large answer."""
    client = sockets.enter_context(socket.socket())
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    client.settimeout(site.host.patience)
    client.connect(("127.0.0.1", site.server.life.port))
    client.sendall(f"GET {path} HTTP/1.1\r\nHost: galaxy.test\r\nCookie: {site.host.cookie}\r\n\r\n".encode())
    status = client.recv(len("HTTP/1.1 200"))
    require(status.endswith((b"200", b"503")), f"{path} answered {status!r}")
    return int(client.getsockname()[1]) if status.endswith(b"200") else None


def stalled_readers(run: Run) -> None:
    timeout = run.size.timeout
    site = Site(run, "--timeout", str(timeout))
    noise = _png(NOISE_SIDE, 8, (run.random.randbytes(NOISE_SIDE * CHANNELS) for _ in range(NOISE_SIDE)))
    path = _store(site, _form(site, noise))
    with (
        Bystander(site) as bystander,
        ExitStack() as sockets,
        bystander.during(f"{run.size.guests} clients that stop reading a picture, until they are dropped"),
    ):
        ports = {port for _ in range(run.size.guests) if (port := _ask_and_stop_reading(site, path, sockets))}
        say(f"{len(ports)} clients were served, and {run.size.guests - len(ports)} told that the site is busy")
        require(ports & _ports_connected_to(site.server.life.port), "no connection stalled, so nothing was shown")

        def are_dropped() -> bool:
            time.sleep(0.2)
            return not ports & _ports_connected_to(site.server.life.port)

        wait_until("the server dropped the clients that had stopped reading", are_dropped, patience=2 * timeout + 10)
        status = site.host.get(path).status
        require(status == 200, f"once they were dropped, the picture was answered with {status}")
