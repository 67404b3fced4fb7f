"""Debian's WordPress, on PHP-FPM and MariaDB."""

import json
import shutil
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

from drills.databases import free_port
from drills.posts import Post

from . import nginx
from .daemons import Yard, program
from .machine import CORES

PACKAGE = Path("/usr/share/wordpress")
THEME = "twentytwentyone"


def _start_database(yard: Yard) -> Path:
    socket, data = yard.folder / "mariadb.sock", yard.folder / "mariadb"
    options = ["--no-defaults", f"--datadir={data}", "--innodb-log-file-size=16M"]
    yard.call(program("mariadb-install-db"), *options, "--skip-test-db", "--auth-root-authentication-method=normal")
    yard.start(program("mariadbd"), *options, f"--socket={socket}", "--skip-networking", is_ready=socket.exists)
    yard.call(program("mariadb"), "--no-defaults", f"--socket={socket}", "-uroot", "-e", "CREATE DATABASE wordpress")
    return socket


def _copy_code(root: Path, database: Path, port: int) -> None:
    """The package's own wp-config.php reads /etc, so a copy is given another."""
    unused = shutil.ignore_patterns("wp-content", "wp-config.php", ".htaccess", "*.js")
    shutil.copytree(PACKAGE, root, ignore=unused, ignore_dangling_symlinks=True)
    shutil.copytree(PACKAGE / "wp-content/themes" / THEME, root / "wp-content/themes" / THEME)
    constants = {
        "DB_NAME": "wordpress",
        "DB_USER": "root",
        "DB_PASSWORD": "",
        "DB_HOST": f"localhost:{database}",
        "DB_CHARSET": "utf8mb4",
        "WP_HOME": f"http://127.0.0.1:{port}",
        "WP_SITEURL": f"http://127.0.0.1:{port}",
        "WP_DEFAULT_THEME": THEME,
        "WP_HTTP_BLOCK_EXTERNAL": True,
        "DISABLE_WP_CRON": True,
        "AUTOMATIC_UPDATER_DISABLED": True,
    }
    lines = [f"define({name!r}, {value!r});" for name, value in constants.items()]
    settings = ["<?php", *lines, "$table_prefix = 'wp_';", "require_once ABSPATH . 'wp-settings.php';"]
    (root / "wp-config.php").write_text("\n".join(settings))


def _start_php(yard: Yard) -> Path:
    socket, config = yard.folder / "php.sock", yard.folder / "php-fpm.conf"
    pool = f"listen = {socket}\npm = static\npm.max_children = {2 * CORES}"
    config.write_text(f"[global]\nerror_log = {yard.folder}/php.log\n[bench]\n{pool}\n")
    # Opcache would otherwise pass over the files that were just copied.
    opcache = ["-d", "opcache.enable=1", "-d", "opcache.file_update_protection=0"]
    yard.start(program("php-fpm*"), "--nodaemonize", "--fpm-config", str(config), *opcache, is_ready=socket.exists)
    return socket


def serve(cleanup: ExitStack, posts: list[Post]) -> int:
    yard, port = Yard(cleanup), free_port()
    root = yard.folder / "wordpress"
    _copy_code(root, _start_database(yard), port)
    (yard.folder / "posts.json").write_text(json.dumps([asdict(post) for post in posts]))
    yard.call(program("php"), shutil.copy(Path(__file__).with_name("install.php"), str(yard.folder)))
    server = f"""
        gzip on; gzip_types application/atom+xml;
        location / {{
            include /etc/nginx/fastcgi_params;
            fastcgi_param HTTP_HOST 127.0.0.1:{port};
            fastcgi_param SCRIPT_NAME /index.php;
            fastcgi_param SCRIPT_FILENAME {root}/index.php;
            fastcgi_pass unix:{_start_php(yard)};
        }}
    """
    nginx.start(yard, port, server)
    return port
