"""Turn the targets and the suite that were asked for into the list of things to time."""

from collections.abc import Iterable
from typing import NamedTuple

from sprouts.benchmark import peer
from sprouts.benchmark.suite import HELD_OUT, MISERE, SUITES, TUNING
from sprouts.errors import InputError
from sprouts.games.notation import parse_targets, start, start_spots


class Workload(NamedTuple):
    """Canonical positions to solve in turn, from an empty table."""

    rules: str
    targets: tuple[str, ...]
    misere: bool = False

    @property
    def label(self) -> str:
        """The targets as one would type them, after the rules unless those are standard."""
        typed = " ".join(str(start_spots(target) or target) for target in self.targets)
        typed = f"misere {typed}" if self.misere else typed
        return typed if self.rules == "standard" else f"{self.rules} {typed}"

    @property
    def spots(self) -> int | None:
        return start_spots(self.targets[0]) if len(self.targets) == 1 else None

    @property
    def half(self) -> str | None:
        """Its half of the large suite. One held-out target makes a whole ladder held out."""
        if self.misere:
            return None
        if any(target in HELD_OUT[self.rules] for target in self.targets):
            return "held-out"
        return "tuning" if self.targets in TUNING[self.rules] else None


def named_workloads(
    targets: Iterable[int | str], rules: str, ladder: bool, misere: bool = False
) -> list[Workload]:
    positions = tuple(dict.fromkeys(target.position for target in parse_targets(targets)))
    if not ladder:
        return [Workload(rules, (position,), misere) for position in positions]
    if not positions:
        raise InputError("--ladder needs targets, as in `sprouts bench --ladder 11 17 23`.")
    return [Workload(rules, positions, misere)]


def suite_workloads(suite: str, rules: str | None) -> list[Workload]:
    """`rules` picks the large suite's cases of one rule set, and sets the small suite's rules."""
    if suite not in SUITES:
        raise InputError(f"there is no suite {suite!r}. Use one of {', '.join(SUITES)}.")
    if suite == "small":
        return [Workload(rules or "standard", (start(spots),)) for spots in peer.recorded()]
    loads = []
    if suite == "misere":
        loads += [
            Workload(played, (case,), True) for played, cases in MISERE.items() for case in cases
        ]
    if suite in ("tuning", "large"):
        loads += [Workload(played, case) for played, cases in TUNING.items() for case in cases]
    if suite in ("held-out", "large"):
        loads += [Workload(played, (case,)) for played, cases in HELD_OUT.items() for case in cases]
    return [load for load in loads if rules in (None, load.rules)]
