"""A large blog imported through the host's page, and then deleted with its campaign."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import groupby

from .. import posts
from ..posts import Post
from ..run import LONG_PATIENCE, Run, require, say
from ..web import request
from . import blogs
from .bystander import Bystander
from .processes import MEGABYTE, megabytes
from .site import Site

PAUSE = 0.1


class Reader:
    """Looks by turns at a blog's first and last posts. It is signed in, so no cache stands in for the database."""

    def __init__(self, site: Site, slug: str, blog: list[Post]) -> None:
        self._site = site
        self._slug = slug
        self._posts = blog[0], blog[-1]
        self.looks = 0

    def _look(self, post: Post) -> str:
        path = f"/c/{self._slug}/posts/story-{post.number}"
        page = request(self._site.server.life, path, {"Cookie": self._site.host.cookie})
        self.looks += 1
        if page.status == 200:
            return "all" if post.comment in page.text else "a post without its comment"
        return "nothing" if page.status == 404 else f"status {page.status}"

    def _look_until(self, is_over: threading.Event) -> list[str]:
        sights: list[str] = []
        while True:
            is_last = is_over.wait(PAUSE)
            sights += map(self._look, self._posts)
            if is_last:
                return sights

    @contextmanager
    def sees_one_change(self, before: str, after: str) -> Iterator[None]:
        sights, is_over = list(map(self._look, self._posts)), threading.Event()
        with ThreadPoolExecutor(1) as pool:
            looking = pool.submit(self._look_until, is_over)
            try:
                yield
            finally:
                is_over.set()
        changes = [sight for sight, _ in groupby(sights + looking.result())]
        require(changes == [before, after], f"a reader saw {', then '.join(changes[:6])}")


def _import_and_delete(site: Site, bystander: Bystander, slug: str, size: int) -> None:
    site.open_lobby(slug)
    blog, page = blogs.of_size(size), f"/c/{slug}/settings/import"
    upload = site.host.upload(page, "export", posts.as_export(blog).encode())
    reader, name = Reader(site, slug, blog), megabytes(len(upload.body))

    with bystander.during(f"uploading {name} ({len(blog):,} posts)"):
        status = upload.send(site.server.life).status
        require(status == 303, f"the upload was answered with {status}")
    key = site.host.get(page).find(r'name="key" value="([^"]+)"')
    with bystander.during(f"importing {name}"), reader.sees_one_change("nothing", "all"):
        progress = site.host.post(page, do="import", key=key)
        deadline = time.monotonic() + LONG_PATIENCE
        while "Refresh" in progress.headers:
            require(time.monotonic() < deadline, "the import never ended")
            time.sleep(5 * PAUSE)
            progress = site.host.get(page)
        require(progress.status == 200, f"the import's page answered {progress.status}")
    for table in ["posts", "comments"]:
        stored = site.number(f"SELECT COUNT(*) FROM {table}")
        require(stored == len(blog), f"{stored} of {len(blog)} {table} were stored")

    site.host.post(f"/c/{slug}/settings/end", do="archive")
    with bystander.during(f"deleting {name}"), reader.sees_one_change("all", "nothing"):
        site.host.post(f"/c/{slug}/settings/end", do="delete", address=slug)
    require(not site.number("SELECT COUNT(*) FROM posts"), "the deleted campaign's posts are still stored")
    say(f"in {reader.looks} looks, a reader saw all of the blog or none of it")


def drill(run: Run) -> None:
    site, size = Site(run), run.size.megabytes * MEGABYTE
    with Bystander(site) as bystander:
        _import_and_delete(site, bystander, "smaller", size // 10)
        _import_and_delete(site, bystander, "larger", size)
