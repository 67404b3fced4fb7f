"""Results, and the Markdown table of them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    bound: float
    is_floor: bool

    def is_met_by(self, ratio: float) -> bool:
        return ratio >= self.bound if self.is_floor else ratio <= self.bound

    def __str__(self) -> str:
        return f"{'at least' if self.is_floor else 'at most'} {self.bound:g}\N{MULTIPLICATION SIGN}"


def at_least(bound: float) -> Target:
    return Target(bound, is_floor=True)


def at_most(bound: float) -> Target:
    return Target(bound, is_floor=False)


@dataclass(frozen=True)
class Line:
    work: str
    galaxy: str
    against: str = ""
    ratio: str = ""
    target: str = ""
    result: str = ""

    def __str__(self) -> str:
        cells = (self.work, self.galaxy, self.against, self.ratio, self.target, self.result)
        return f"| {' | '.join(' '.join(cell.replace('|', '/').split()) for cell in cells)} |"


HEADING = f"{Line('Work', 'Galaxy', 'Against', 'Ratio', 'Target', 'Result')}\n{'|---' * 6}|"


def judged(work: str, galaxy: str, against: str, ratio: float, target: Target) -> Line:
    shown = f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.3g}"
    result = "met" if target.is_met_by(ratio) else "**missed**"
    return Line(work, galaxy, against, f"{shown}\N{MULTIPLICATION SIGN}", str(target), result)


def rate(per_second: float) -> str:
    return f"{per_second:,.{0 if per_second >= 100 else 1}f}/s"


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.2f} ms"


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.1f} MB"
