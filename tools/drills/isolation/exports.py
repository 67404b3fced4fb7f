"""The static export of a blog, and of one ten times its size; then the host's downloads of the larger."""

import zipfile

from ..run import Run, require, say
from ..web import download
from . import blogs
from .bystander import Bystander
from .processes import Cost, cost_of
from .site import Site

GROWTH = 10
# As for the import, in scripts/bench-import.
LARGEST_RATIO = 12


def _export(run: Run, site: Site, slug: str, count: int) -> Cost:
    """The smaller blog is exported before the larger is stored, so that its queries meet only its own rows."""
    blogs.install(run, site, slug, count)
    target = run.folder / slug
    cost = cost_of(run, "export", "--database", site.database.url, "--campaign", slug, "--as", "site", str(target))
    pages = len(list(target.glob("posts/*.html")))
    require(pages == count, f"{pages} of {count} posts were exported")
    say(f"galaxy export, of {count:,} posts: {cost}")
    return cost


def drill(run: Run) -> None:
    site, count = Site(run), run.size.posts * GROWTH
    with Bystander(site) as bystander:
        smaller = _export(run, site, "smaller", run.size.posts)
        larger = _export(run, site, "larger", count)
        elapsed = larger.seconds / smaller.seconds
        processor = larger.processor_seconds / smaller.processor_seconds
        say(f"{GROWTH} times the posts took {elapsed:.1f} times as long, and {processor:.1f} times the CPU")
        # A busy machine sways the elapsed time, but PostgreSQL does its share in processes of its own.
        ratio = elapsed if run.prefers_postgres else processor
        bystander.expect(ratio <= LARGEST_RATIO, f"the export grew {ratio:.1f} times, which is over {LARGEST_RATIO}")
        for shape in ["markdown", "site"]:
            file = run.folder / f"{shape}.zip"
            with bystander.during(f"the host downloading {count:,} posts as {shape}"):
                download(site.server.life, f"/c/larger/settings/export?as={shape}", {"Cookie": site.host.cookie}, file)
            with zipfile.ZipFile(file) as archive:
                require(len(archive.namelist()) >= count, f"the {shape} download lacks posts")
