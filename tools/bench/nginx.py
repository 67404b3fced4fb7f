"""nginx, as a file server and in front of PHP."""

from contextlib import ExitStack

from drills.databases import free_port

from .daemons import Yard, program
from .machine import CORES


def start(yard: Yard, port: int, server: str) -> None:
    folders = " ".join(f"{use}_temp_path {use};" for use in ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"])
    (yard.folder / "nginx.conf").write_text(f"""
        daemon off; pid nginx.pid; worker_processes {CORES};
        events {{ worker_connections 1024; }}
        http {{
            {folders}
            access_log off; sendfile on; tcp_nopush on; keepalive_requests 100000000; default_type text/html;
            server {{ listen 127.0.0.1:{port} reuseport; {server} }}
        }}
    """)
    command = [program("nginx"), "-p", str(yard.folder), "-c", "nginx.conf", "-e", "nginx.log"]
    # It listens before it writes this file.
    yard.start(*command, is_ready=(yard.folder / "nginx.pid").exists)


def serve_files(cleanup: ExitStack, gzipped: dict[str, bytes]) -> int:
    yard, port = Yard(cleanup), free_port()
    root = yard.folder / "pages"
    root.mkdir()
    for name, body in gzipped.items():
        (root / f"{name}.gz").write_bytes(body)
    start(yard, port, f"root {root}; gzip_static on; open_file_cache max=100;")
    return port
