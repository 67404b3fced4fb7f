"""What several rows share. Each is made when a row first asks for it."""

from datetime import UTC, datetime, timedelta
from functools import cached_property

from drills.clock import FRIDAYS_END
from drills.posts import Post
from drills.run import Run

from .cloning import serve_copies
from .crowds import Friday, pass_friday, visit
from .plan import GROWTH, Plan
from .seeding import HALF_DAY, Campaign
from .sites import Saved, Site, serve


class Fixtures:
    def __init__(self, run: Run, plan: Plan) -> None:
        self.run = run
        self.plan = plan

    @cached_property
    def _played(self) -> tuple[Site, Campaign, list[Post], Saved]:
        """It reaches the usual size today, so that it can be served on the system's clock."""
        start = datetime.now(UTC).replace(minute=0, second=0, microsecond=0) - timedelta(days=self.plan.days)
        site = self.run.cleanup.enter_context(serve(self.run, start, None))
        campaign = Campaign(site)
        campaign.play_until(self.plan.days)
        posts = campaign.publish(self.plan.posts)
        return site, campaign, posts, site.save(self.run.folder / "usual.db", campaign.players)

    @property
    def posts(self) -> list[Post]:
        return self._played[2]

    @property
    def usual(self) -> Saved:
        return self._played[3]

    @cached_property
    def large(self) -> Saved:
        """The usual campaign, played on."""
        site, campaign, _, _ = self._played
        campaign.play_until(self.plan.days * GROWTH)
        campaign.publish(self.plan.posts * GROWTH)
        return site.save(self.run.folder / "large.db", campaign.players)

    @cached_property
    def settled(self) -> Saved:
        """Old enough for turns of the usual length, and small enough to be moved to PostgreSQL many times over."""
        with serve(self.run, FRIDAYS_END - HALF_DAY, None) as site:
            campaign = Campaign(site)
            campaign.play_until(self.plan.settled_days)
            return site.save(self.run.folder / "settled.db", campaign.players)

    @cached_property
    def eve_of_report(self) -> Saved:
        """A young campaign in which every turn has been taken, a second before Friday ends."""
        with serve(self.run, FRIDAYS_END - HALF_DAY - timedelta(days=self.plan.crowd_days), None) as site:
            campaign = Campaign(site)
            campaign.play_until(self.plan.crowd_days)
            campaign.take_turns()
            campaign.publish(self.plan.crowd_posts)
            site.clock.step(int(HALF_DAY.total_seconds()) - 1)
            return site.save(self.run.folder / "young.db", campaign.players)

    def friday(self, count: int) -> Friday:
        with serve_copies(self.run, self.eve_of_report, count) as (site, campaigns):
            visit(site, campaigns)
            return pass_friday(site, campaigns)

    @cached_property
    def crowded_friday(self) -> Friday:
        return self.friday(self.plan.campaigns * GROWTH)
