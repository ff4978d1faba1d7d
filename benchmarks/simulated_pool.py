"""Real workers and kernels on a simulated clock, for `simulate.py`.

Assignments run in turn in this process. A worker's clock counts the children that it generates,
so it does not depend on the load of this machine. The driver is charged its real processor time.
"""

import heapq
import itertools
import math
import pickle
import time
from collections.abc import Sequence
from typing import Any

from sprouts.pipeline.driver import Event, Joined, Reported
from sprouts.workers.engines.normal import NormalEngine, NormalPlay
from sprouts.workers.protocol import Assignment
from sprouts.workers.worker import Worker

# These grow with the size of the start, so `slowdown` stretches them.
CHILD_SECONDS = 1 / 600_000
ROW_SECONDS = 1e-7  # To take in a relayed fact or hint, while no thread searches.
BYTE_SECONDS = 1e-9  # For the driver to receive or send a byte of news.
# These do not.
LISTED_SECONDS = 2e-5  # To spell one option of a split.
THREAD_SECONDS = 3e-5  # To start one thread of a search.
CALL_SECONDS = 1e-3  # For Ray to carry an assignment and its report, at each end.
LATENCY = 1e-3

_CLOCK_READ = 2000  # The kernel reads its clock after this many children, so no search is shorter.
_THREAD_ROWS = 4096  # The kernel takes in facts and hints with one thread for each so many.
_HEADER = 600  # About the bytes of a batch of news that do not grow with the start.
_LEAD = 400  # Children that a thread may get ahead of the others.


class ClockedSolver:
    """A kernel solver whose budgets and clock are counted in children."""

    def __init__(self, solver: Any, threads: int, slowdown: float, first: Any) -> None:
        solver.take_turns(_LEAD, None if solver is first else first)
        self._solver = solver
        self.threads = threads
        self._slowdown = slowdown
        self._seconds = 0.0

    def __getattr__(self, name: str) -> Any:
        return getattr(self._solver, name)

    def clock(self) -> float:
        return self._seconds

    def search(self, position: str, heap: int, seconds: float = 0, children: int = 0) -> Any:
        child = CHILD_SECONDS * self._slowdown
        budget = children or math.ceil(seconds / child / _CLOCK_READ) * _CLOCK_READ * self.threads
        before = self._solver.counts().children
        found = self._solver.search(position, heap, children=budget)
        self._seconds += (self._solver.counts().children - before) * child / self.threads
        self._seconds += THREAD_SECONDS * self.threads
        return found

    def options(self, land: str, heap: int) -> Any:
        listed = self._solver.options(land, heap)
        self._seconds += len(listed) * LISTED_SECONDS
        return listed

    def add_keys(self, keys: bytes, nimbers: bytes, efforts: bytes) -> None:
        self._read(len(nimbers))
        self._solver.add_keys(keys, nimbers, efforts)

    def add_hints(self, hints: bytes, trusted: bool) -> None:
        self._read(len(hints) // NormalEngine.hint_bytes)
        self._solver.add_hints(hints, trusted)

    def _read(self, count: int) -> None:
        rows = count * self._slowdown
        readers = min(max(rows // _THREAD_ROWS, 1), self.threads)
        self._seconds += rows * ROW_SECONDS / readers + (readers - 1) * THREAD_SECONDS


class SimulatedPool:
    def __init__(self, game: NormalPlay, solvers: Sequence[ClockedSolver], slowdown: float) -> None:
        self.shares = len(solvers) > 1
        self.driver_seconds = 0.0
        self._solvers = solvers
        self._byte_seconds = BYTE_SECONDS * slowdown
        self._workers = [Worker(NormalEngine(game, s), None, 0, s.clock) for s in solvers]
        self._free_at = [0.0] * len(solvers)
        self._now = 0.0
        self._order = itertools.count()
        self._events: list[tuple[float, int, Event]] = [
            (0.0, next(self._order), Joined.remote(worker, solver.threads))
            for worker, solver in enumerate(solvers)
        ]
        self._resumed = time.thread_time()

    def now(self) -> float:
        return self._now

    def publish(self, news: bytes) -> object:
        self._charge(CALL_SECONDS / 2 + self._carrying(news))
        return memoryview(news)  # As in Ray's object store, the driver does not send it again.

    def send(self, worker: int, assignment: Assignment, news: Sequence[Any]) -> None:
        """Runs the assignment at once, which is sound: nothing reaches a worker during one."""
        assignment = pickle.loads(pickle.dumps(assignment))
        inline = [parcel for parcel in news if isinstance(parcel, bytes)]
        self._charge(CALL_SECONDS + sum(map(self._carrying, inline)))
        clock = self._solvers[worker].clock
        began = clock()
        report = self._workers[worker].work(assignment, map(bytes, news))
        start = max(self._free_at[worker], self._now + LATENCY)
        self._free_at[worker] = start + CALL_SECONDS + clock() - began
        arrival = self._free_at[worker] + LATENCY
        heapq.heappush(self._events, (arrival, next(self._order), Reported(worker, report)))
        self._resumed = time.thread_time()

    def poll(self) -> list[Event]:
        self._charge(0)
        self._now = max(self._now, self._events[0][0])
        events, seconds = [], 0.0
        while self._events and self._events[0][0] <= self._now:
            events.append(event := heapq.heappop(self._events)[2])
            seconds += self._carrying(event.report.news) if isinstance(event, Reported) else 0
        self._charge(seconds)
        return events

    def _carrying(self, news: bytes) -> float:
        return max(len(news) - _HEADER, 0) * self._byte_seconds

    def _charge(self, seconds: float) -> None:
        seconds += time.thread_time() - self._resumed
        self._resumed = time.thread_time()
        self._now += seconds
        self.driver_seconds += seconds
