"""Comments whose tables have hundreds of columns, which a few characters in each row would fill with cells."""

from ..run import Run, require, say
from . import blogs
from .bystander import Bystander
from .site import Site, at_once

SLUG = "forum"
POST = f"/c/{SLUG}/posts/story-1"


def _table(columns: int, rows: int) -> str:
    return "|a" * columns + "\n" + "|-" * columns + "\n" + "a\n" * rows


# Each nearly fills a comment's 4,000 characters. The first lacks the most cells, and the second has the most columns.
SPARSE = _table(500, 990)
WIDE = _table(990, 1)


def _comment(site: Site, text: str, count: int) -> int:
    """Returns how many the site took."""
    statuses = [site.host.try_post(POST, comment=f"{number}\n\n{text}").status for number in range(count)]
    require(set(statuses) <= {303, 422}, f"the comments were answered with {statuses}")
    return statuses.count(303)


def drill(run: Run) -> None:
    site, count, guests = Site(run), run.size.comments, run.size.guests
    blogs.install(run, site, SLUG, 1)

    def read(guest: int) -> None:
        # Each has an address of its own, as anyone who wanted to miss the cache would.
        shown = site.read(f"{POST}?guest={guest}").text.count('id="c-')
        require(shown >= count, f"the page shows {shown} comments, of at least {count}")

    with Bystander(site) as bystander:
        with bystander.during(f"writing {count} sparse and {count} wide tables"):
            sparse, wide = _comment(site, SPARSE, count), _comment(site, WIDE, count)
        say(f"the site took {sparse} of the sparse and {wide} of the wide")
        require(wide == count, "a table within the limits was refused")
        with bystander.during(f"{guests} guests reading them"):
            at_once(guests, read)
        # As an earlier release would have stored them.
        site.database.execute(f"UPDATE comments SET text = '{SPARSE}' WHERE user_id IS NOT NULL")
        site.restart()
        with bystander.during(f"{guests} guests reading {sparse + wide} sparse tables that were already stored"):
            at_once(guests, read)
