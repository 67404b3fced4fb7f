"""HTTP to the drill's own servers: single requests, and a browser without scripts."""

import re
import shutil
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPMessage
from pathlib import Path
from urllib.parse import urlencode

from .run import LONG_PATIENCE, PATIENCE, Failure, require
from .server import Life, Server

BOUNDARY = "galaxy-drill-5f0c2e7a9b41d863"


@dataclass(frozen=True)
class Response:
    status: int
    headers: HTTPMessage
    body: bytes

    @property
    def text(self) -> str:
        return self.body.decode(errors="replace")

    def find(self, pattern: str) -> str:
        if found := re.search(pattern, self.text):
            return found[1]
        raise Failure(f"a page with status {self.status} has nothing like {pattern}")


def connect(life: Life, patience: float = PATIENCE) -> closing[HTTPConnection]:
    return closing(HTTPConnection("127.0.0.1", life.port, timeout=patience))


def request(
    life: Life, path: str, headers: dict[str, str], body: str | bytes | None = None, patience: float = PATIENCE
) -> Response:
    with connect(life, patience) as connection:
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        return Response(response.status, response.headers, response.read())


def download(life: Life, path: str, headers: dict[str, str], file: Path) -> None:
    with connect(life, LONG_PATIENCE) as connection, file.open("wb") as output:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        require(response.status == 200, f"{path} answered {response.status}")
        shutil.copyfileobj(response, output)


@dataclass(frozen=True)
class Upload:
    """A form with a file, ready to be sent."""

    path: str
    headers: dict[str, str]
    body: bytes

    def send(self, life: Life) -> Response:
        return request(life, self.path, self.headers, self.body, LONG_PATIENCE)


class Browser:
    def __init__(self, server: Server, address: str = "192.0.2.1") -> None:
        self.patience = PATIENCE
        self._server = server
        self._address = address
        self.cookie = ""

    def _send(self, path: str, body: str | None = None) -> Response:
        headers = {
            "Cookie": self.cookie,
            "Content-Type": "application/x-www-form-urlencoded",
            # New accounts are limited by address.
            "X-Forwarded-For": self._address,
        }
        response = request(self._server.life, path, headers, body, self.patience)
        self.cookie = response.headers.get("Set-Cookie", self.cookie).split(";")[0]
        return response

    def get(self, path: str) -> Response:
        return self._send(path)

    def _csrf(self) -> str:
        return self._send("/sign-in").find(r'name="csrf" value="([^"]+)"')

    def upload(self, path: str, field: str, file: bytes, **fields: str) -> Upload:
        def part(disposition: str, content: bytes) -> list[bytes]:
            return [f"--{BOUNDARY}\r\nContent-Disposition: form-data; {disposition}\r\n\r\n".encode(), content, b"\r\n"]

        pieces = []
        for name, value in {**fields, "csrf": self._csrf()}.items():
            pieces += part(f'name="{name}"', value.encode())
        pieces += part(f'name="{field}"; filename="file"', file)
        headers = {"Cookie": self.cookie, "Content-Type": f"multipart/form-data; boundary={BOUNDARY}"}
        return Upload(path, headers, b"".join([*pieces, f"--{BOUNDARY}--\r\n".encode()]))

    def try_post(self, path: str, **fields: str) -> Response:
        return self._send(path, urlencode({**fields, "csrf": self._csrf()}))

    def post(self, path: str, **fields: str) -> Response:
        response = self.try_post(path, **fields)
        require(response.status < 400, f"the form at {path} was refused with {response.status}")
        location = response.headers.get("Location")
        return self._send(location.split("#")[0]) if location else response
