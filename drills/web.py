"""HTTP to the drill's own servers: single requests, and a browser without scripts."""

import re
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPMessage
from urllib.parse import urlencode

from .run import PATIENCE, Failure, require
from .server import Life, Server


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


def request(life: Life, path: str, headers: dict[str, str], body: str | None = None) -> Response:
    with closing(HTTPConnection("127.0.0.1", life.port, timeout=PATIENCE)) as connection:
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        return Response(response.status, response.headers, response.read())


class Browser:
    def __init__(self, server: Server, address: str = "192.0.2.1") -> None:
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
        response = request(self._server.life, path, headers, body)
        self.cookie = response.headers.get("Set-Cookie", self.cookie).split(";")[0]
        return response

    def get(self, path: str) -> Response:
        return self._send(path)

    def post(self, path: str, **fields: str) -> Response:
        csrf = self._send("/sign-in").find(r'name="csrf" value="([^"]+)"')
        response = self._send(path, urlencode({**fields, "csrf": csrf}))
        require(response.status < 400, f"the form at {path} was refused with {response.status}")
        location = response.headers.get("Location")
        return self._send(location.split("#")[0]) if location else response
