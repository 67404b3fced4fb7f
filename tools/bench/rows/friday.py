"""Friday's reports for a large crowd of campaigns, against a small one."""

from collections.abc import Iterator
from statistics import median

from ..crowds import Friday
from ..fixtures import Fixtures
from ..table import Line, at_most, judged, milliseconds


def _waits(friday: Friday) -> str:
    waits = friday.latencies
    return f"median {milliseconds(median(waits))}, worst {milliseconds(max(waits))} of {len(waits)}"


def measure(fixtures: Fixtures) -> Iterator[Line]:
    few, many = fixtures.friday(fixtures.plan.campaigns), fixtures.crowded_friday
    work, against = f"Friday's reports for {many.campaigns:,} campaigns", f"{few.campaigns:,} campaigns"
    ratio = many.seconds / few.seconds
    yield judged(work, f"{many.seconds:.2f} s", f"{against}, {few.seconds:.2f} s", ratio, at_most(12))
    yield Line("A signed-in turn page meanwhile", _waits(many), f"{against}, {_waits(few)}")
