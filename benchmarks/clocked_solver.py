"""A real kernel on a simulated clock, for `simulated_pool.py`.

The clock counts the children that it generates, so it does not depend on the load of this machine.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sprouts.workers.engines.normal import NormalEngine

# These grow with the size of the start, so `slowdown` stretches them.
CHILD_SECONDS = 1 / 600_000
ROW_SECONDS = 1e-7  # To take in a relayed fact or hint.
# These do not.
LISTED_SECONDS = 2e-5  # To spell one option of a split.
THREAD_SECONDS = 3e-5  # To start one thread.

_CLOCK_READ = 2000  # The kernel reads its clock after this many children, so no search is shorter.
_THREAD_ROWS = 4096  # The kernel takes in facts and hints with one thread for each so many.
_LEAD = 400  # Children that a thread may get ahead of the others.


class ClockedSolver:
    """It has a core for each thread, and shares its caches with the solver `beside`."""

    def __init__(self, solver: Any, threads: int, slowdown: float, beside: Any) -> None:
        solver.take_turns(_LEAD, None if solver is beside else beside)
        self._solver = solver
        self._threads = threads
        self._slowdown = slowdown
        self._child = CHILD_SECONDS * slowdown
        self._seconds = 0.0

    def __getattr__(self, name: str) -> Any:
        return getattr(self._solver, name)

    def clock(self) -> float:
        return self._seconds

    def spend(self, seconds: float, cores: float = 0) -> None:
        """Let time pass while so many cores do something else. A pursuit has the rest."""
        self._seconds += seconds
        self._solver.advance(int(seconds * (self._threads - cores) / self._child))

    def search(self, position: str, heap: int, seconds: float = 0, children: int = 0) -> Any:
        threads = self._threads
        budget = children or math.ceil(seconds / self._child / _CLOCK_READ) * _CLOCK_READ * threads
        self.spend(THREAD_SECONDS * threads, threads)
        with self._charged(threads):
            return self._solver.search(position, heap, children=budget)

    def pursue(self, position: str, heap: int, seconds: float) -> Any:
        going, before = self._solver.pursuing, self._solver.counts().children
        with self._charged(self._threads):
            self._solver.pursue(position, heap, 0)
        if not going or self._solver.counts().children != before:  # It has started anew.
            self.spend(THREAD_SECONDS * self._threads, self._threads)
        self.spend(seconds)
        return self._solver.estimate(position, heap)

    def rest(self) -> None:
        with self._charged(self._threads):
            self._solver.rest()

    def keep_pace(self, children: int) -> None:
        with self._charged(self._threads):  # It may end a pursuit.
            self._solver.keep_pace(children)

    def options(self, land: str, heap: int) -> Any:
        listed = self._solver.options(land, heap)
        self.spend(len(listed) * LISTED_SECONDS, 1)
        return listed

    def add_keys(self, keys: bytes, nimbers: bytes, efforts: bytes) -> None:
        self._read(len(nimbers))
        self._solver.add_keys(keys, nimbers, efforts)

    def add_hints(self, hints: bytes, trusted: bool) -> None:
        self._read(len(hints) // NormalEngine.hint_bytes)
        self._solver.add_hints(hints, trusted)

    def _read(self, count: int) -> None:
        rows = count * self._slowdown
        readers = min(max(rows // _THREAD_ROWS, 1), self._threads)
        self.spend(rows * ROW_SECONDS / readers + (readers - 1) * THREAD_SECONDS, readers)

    @contextmanager
    def _charged(self, cores: int) -> Iterator[None]:
        before = self._solver.counts().children
        yield
        self.spend((self._solver.counts().children - before) * self._child / cores, cores)
