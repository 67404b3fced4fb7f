"""Load on a loopback port: wrk for one address, and bare sockets for requests that all differ."""

import re
import selectors
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from http.client import HTTPConnection

from drills.run import PATIENCE, Failure, require

from .machine import CORES

CONNECTIONS = 64


def download(port: int, path: str, headers: dict[str, str] | None = None) -> bytes:
    """The gzipped body."""
    with closing(HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as connection:
        connection.request("GET", path, headers={"Accept-Encoding": "gzip", **(headers or {})})
        response = connection.getresponse()
        require(response.status == 200, f"{path} answered {response.status}")
        require(response.headers["Content-Encoding"] == "gzip", f"{path} was not gzipped")
        return response.read()


def requests_a_second(port: int, path: str, seconds: int, headers: dict[str, str] | None = None) -> float:
    # wrk takes a redirect for a success, and this does not.
    download(port, path, headers)
    command = ["wrk", f"-t{max(1, CORES // 2)}", f"-c{CONNECTIONS}", f"-d{seconds}s", f"--timeout={PATIENCE}s"]
    command += [f"-H{name}: {value}" for name, value in {"Accept-Encoding": "gzip", **(headers or {})}.items()]
    report = subprocess.run([*command, f"http://127.0.0.1:{port}{path}"], capture_output=True, text=True).stdout
    # This waits behind the requests that wrk left queued, which would slow the next measurement.
    download(port, path, headers)
    if fault := re.search(r"(Non-2xx|Socket errors).*", report):
        raise Failure(f"{path}: {fault[0]}")
    found = re.search(r"Requests/sec:\s*([\d.]+)", report)
    if not found or not float(found[1]):
        raise Failure(f"wrk had no answer from {path} in {seconds} s")
    return float(found[1])


def encode(path: str, headers: dict[str, str], body: bytes = b"") -> bytes:
    fields = {"Host": "127.0.0.1", **headers, "Content-Length": len(body)}
    lines = [f"{'POST' if body else 'GET'} {path} HTTP/1.1", *(f"{name}: {value}" for name, value in fields.items())]
    return "\r\n".join([*lines, "", ""]).encode() + body


@dataclass(frozen=True)
class Queue:
    port: int
    requests: list[bytes]
    status: int = 200


@dataclass
class _Client:
    connection: socket.socket
    requests: Iterator[bytes]
    status: int
    received: bytearray = field(default_factory=bytearray)

    def send_next(self) -> bool:
        request = next(self.requests, None)
        if request:
            self.connection.sendall(request)
        return request is not None

    def receive(self) -> bytes | None:
        """The body, once it has all come."""
        more = self.connection.recv(1 << 18)
        require(more, "the server closed a connection")
        self.received += more
        head, gap, body = bytes(self.received).partition(b"\r\n\r\n")
        if not gap:
            return None
        length = re.search(rb"(?i)\ncontent-length: (\d+)", head)
        if not length or not head.startswith(b"HTTP/1.1 %d" % self.status):
            raise Failure(f"an answer was not a {self.status} of known length: {head[:40]!r} {body[:300]!r}")
        if len(body) < int(length[1]):
            return None
        self.received.clear()
        return body


def exchange(queues: list[Queue]) -> tuple[float, list[bytes]]:
    """Sends each queue in order on a connection of its own. Gives the seconds that it took, and the bodies."""
    with ExitStack() as cleanup, selectors.DefaultSelector() as selector:
        for queue in queues:
            connection = cleanup.enter_context(socket.create_connection(("127.0.0.1", queue.port), PATIENCE))
            selector.register(connection, selectors.EVENT_READ, _Client(connection, iter(queue.requests), queue.status))
        bodies = []
        began = time.perf_counter()
        for key in selector.get_map().values():
            key.data.send_next()
        while selector.get_map():
            ready = selector.select(PATIENCE)
            require(ready, f"no answer came in {PATIENCE} s")
            for key, _ in ready:
                if (body := key.data.receive()) is not None:
                    bodies.append(body)
                    if not key.data.send_next():
                        selector.unregister(key.fileobj)
        return time.perf_counter() - began, bodies


def time_one(port: int, request: bytes, status: int = 200) -> tuple[float, bytes]:
    taken, [body] = exchange([Queue(port, [request], status)])
    return taken, body
