"""Blogs of a chosen size, for importing."""

from datetime import UTC, datetime, timedelta

from .. import posts
from ..posts import Post
from ..run import Run
from .site import Site

# Long enough ago that no post is dated in the future, which would leave it unpublished.
FIRST_POST = datetime(2000, 1, 1, tzinfo=UTC)


def write(count: int) -> list[Post]:
    return posts.write(count, FIRST_POST, timedelta(hours=1))


def of_size(size: int) -> list[Post]:
    """Its export has about `size` bytes."""
    sample = write(100)
    return write(max(2, size * len(sample) // len(posts.as_export(sample).encode())))


def install(run: Run, site: Site, slug: str, count: int) -> None:
    site.open_lobby(slug)
    file = run.folder / f"{slug}.xml"
    file.write_text(posts.as_export(write(count)), encoding="utf-8")
    run.galaxy("import", "--database", site.database.url, "--campaign", slug, str(file))
