"""Where a trial's work went: its facts against its certificate, and its costliest couples."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sprouts import _kernel, _misere, benchmark

Couple = tuple[str, int]  # A canonical land and a heap; in misère play, a whole position and 0.
Solver = _kernel.Solver | _misere.Solver
Claim = tuple[str, bool]  # A position, and whether the first player wins it.

# The search is paused for a sample after each slice of so many children. It then starts again from
# the target, which adds work, so the slices grow as the search goes on.
_LEAST_SLICE = 10_000
_SLICE_GROWTH = 200
_MOST_SLICE = 1_000_000
_MOST_COUPLES = 40
_LEAST_SHARE = 0.02


@dataclass(frozen=True)
class CostlyCouple:
    """A couple that the search spent much of its time inside."""

    land: str
    heap: int
    share: float
    """Of the trial's children, those generated at or below it, by any path. It is sampled."""
    path: tuple[Couple, ...]
    """The couples above it, from the top. Each is the parent that spent most on the next."""
    nimber: int | None
    """Of the land, if the trial found it. Misère play has none."""
    in_certificate: bool | None
    """Whether the land is a row; None without a certificate."""
    lost: bool | None = None
    """None if that is not known. In normal play it is read from `nimber` alone."""


@dataclass(frozen=True)
class Profile:
    """`rows` and `facts_per_row` are None if the time ran out."""

    rows: int | None
    facts_per_row: float | None
    samples: int
    couples: tuple[CostlyCouple, ...]
    """In the order of a tree: each is followed by those searched under it, costliest first."""


class Tally:
    """The children generated under each couple, by the parent ("asker") that needed it."""

    def __init__(self) -> None:
        self._askers: defaultdict[Couple, Counter[Couple | None]] = defaultdict(Counter)

    def add(self, path: Sequence[Couple], children: int) -> None:
        for asker, couple in zip([None, *path], path, strict=False):
            self._askers[couple][asker] += children

    def costliest(self, most: int, least: float) -> list[tuple[Couple, int, tuple[Couple, ...]]]:
        """Up to `most` couples of `least` children or more, and their askers, in tree order."""
        cost = {couple: askers.total() for couple, askers in self._askers.items()}
        paths: dict[Couple, tuple[Couple, ...]] = {}
        for couple in sorted(cost, key=lambda couple: -cost[couple])[:most]:
            if cost[couple] >= least:
                path = self._path(couple)
                paths |= {step: path[:depth] for depth, step in enumerate((*path, couple))}
        order = sorted(paths, key=lambda at: [(-cost[step], step) for step in (*paths[at], at)])
        return [(couple, cost[couple], paths[couple]) for couple in order]

    def _path(self, couple: Couple) -> tuple[Couple, ...]:
        # There is no cycle, since an asker has more lives or a larger heap than its couple.
        path: tuple[Couple, ...] = ()
        while asker := self._askers[couple].most_common(1)[0][0]:
            couple, path = asker, (asker, *path)
        return path


class Profiler:
    """Samples where a search is: call `sample` after each slice, and `finish` at the end."""

    def __init__(self) -> None:
        self._tally = Tally()
        self._facts: list[_kernel.Facts] = []
        self._spellings: dict[bytes, str] = {}
        self._children = 0
        self._samples = 0

    @property
    def slice(self) -> int:
        """Children until the next sample."""
        return min(max(self._children // _SLICE_GROWTH, _LEAST_SLICE), _MOST_SLICE)

    def sample(self, solver: Solver, target: str, facts: _kernel.Facts) -> None:
        """Charge the whole slice to the couples that the search was inside when it ended."""
        if isinstance(solver, _misere.Solver):
            path = [(self._first_spelling(solver, step), 0) for step in solver.path()]
        else:
            path = solver.path()
        if not path and target != "!" and "+" not in target:  # A finished search has no path.
            path = [(target, 0)]
        children = solver.counts().children
        self._tally.add(path, children - self._children)
        self._children = children
        self._samples += 1
        self._facts.append(facts)

    def finish(self, solver: Solver, rules: str, memory: int, claims: Sequence[Claim]) -> Profile:
        """Without `claims` there is no certificate."""
        total, facts = max(self._children, 1), solver.counts().proved
        rows = None
        if claims and isinstance(solver, _misere.Solver):
            chosen = benchmark.certificate.misere_rows(solver, claims)
            rows = {self._first_spelling(solver, row) for row in chosen}
        elif claims and isinstance(solver, _kernel.Solver):
            rows = benchmark.certificate.rows(solver, self._facts, rules, memory, claims)
        couples = []
        for couple, children, path in self._tally.costliest(_MOST_COUPLES, _LEAST_SHARE * total):
            nimber, lost = _outcome(solver, *couple)
            is_row = None if rows is None else couple[0] in rows
            couples.append(CostlyCouple(*couple, children / total, path, nimber, is_row, lost))
        count = None if rows is None else len(rows)
        return Profile(count, facts / count if count else None, self._samples, tuple(couples))

    def _first_spelling(self, solver: _misere.Solver, position: str) -> str:
        """A tree is spelled anew when a smaller land turns up, but the position keeps its key."""
        key = solver.keys([position])
        return self._spellings.setdefault(key, position) if any(key) else position


def _outcome(solver: Solver, land: str, heap: int) -> tuple[int | None, bool | None]:
    """The land's nimber, and whether the couple is lost."""
    if isinstance(solver, _misere.Solver):
        found = solver.estimate(land)
        return None, None if found.to_lose and found.to_win else not found.to_lose
    nimber = solver.nimber(land)
    return nimber, None if nimber is None else nimber == heap
