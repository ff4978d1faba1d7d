"""Real workers on a simulated clock, for `simulate.py`. The driver is charged its processor time.

A *lane* is a real core, on which some of the workers run their assignments one after another.
"""

import heapq
import itertools
import os
import pickle
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from clocked_solver import ClockedSolver

from sprouts.pipeline.driver import Event, Joined, Reported
from sprouts.workers.engines.normal import NormalEngine, NormalPlay
from sprouts.workers.protocol import Assignment
from sprouts.workers.worker import Worker

BYTE_SECONDS = 1e-9  # For the driver to receive or send a byte of news. `slowdown` stretches it.
CALL_SECONDS = 1e-3  # For Ray to carry an assignment and its report, at each end.
LATENCY = 1e-3
REPORT_SECONDS = 2e-3  # For a worker's own Python code in one assignment.

_LANES = 2  # Each has its own caches, so their number affects the figures and the memory.
_HEADER = 600  # About the bytes of a batch of news that do not grow with the start.

_Pending = Future[tuple[float, Reported]]  # A report, and when it arrives.


class SimulatedPool:
    def __init__(
        self, game: NormalPlay, kernels: Sequence[Any], threads: int, slowdown: float
    ) -> None:
        self.shares = len(kernels) > 1
        self.driver_seconds = 0.0
        # Threads that take turns are much quicker on one core, and inherit it from their lane.
        self._lanes = [
            ThreadPoolExecutor(1, initializer=os.sched_setaffinity, initargs=(0, {core}))
            for core in sorted(os.sched_getaffinity(0))[:_LANES]
        ]
        self._solvers = [
            ClockedSolver(kernel, threads, slowdown, kernels[worker % len(self._lanes)])
            for worker, kernel in enumerate(kernels)
        ]
        self._byte_seconds = BYTE_SECONDS * slowdown
        self._workers = [Worker(NormalEngine(game, s), None, 0, s.clock) for s in self._solvers]
        self._now = 0.0
        self._order = itertools.count()
        self._events: list[tuple[float, int, Event | _Pending]] = []
        for worker in range(len(kernels)):
            self._expect(0.0, Joined.remote(worker, threads))
        self._resumed = time.thread_time()

    def now(self) -> float:
        return self._now

    def publish(self, news: bytes) -> object:
        self._charge(CALL_SECONDS / 2 + self._carrying(news))
        return memoryview(news)  # As in Ray's object store, the driver does not send it again.

    def send(self, worker: int, assignment: Assignment, news: Sequence[Any]) -> None:
        """The lane may run it at any time, since nothing reaches a worker during an assignment."""
        assignment = pickle.loads(pickle.dumps(assignment))
        inline = [parcel for parcel in news if isinstance(parcel, bytes)]
        self._charge(CALL_SECONDS + sum(map(self._carrying, inline)))
        lane = self._lanes[worker % len(self._lanes)]
        pending = lane.submit(self._work, worker, assignment, news, self._now + LATENCY)
        # Taking a pursuit to fill its slice, even the last, lets the driver run ahead of the lanes.
        self._expect(self._now + (assignment.seconds if assignment.pursue else 0), pending)
        self._resumed = time.thread_time()

    def poll(self) -> list[Event]:
        self._charge(0)
        events: list[Event] = []
        while self._events and (not events or self._events[0][0] <= self._now):
            due, _, event = heapq.heappop(self._events)
            if isinstance(event, Future):
                arrival, reported = event.result()
                self._expect(max(due, arrival), reported)
            else:
                self._now = max(self._now, due)
                events.append(event)
        self._resumed = time.thread_time()
        self._charge(sum(self._carrying(e.report.news) for e in events if isinstance(e, Reported)))
        return events

    def close(self) -> None:
        for lane in self._lanes:
            lane.shutdown(cancel_futures=True)
        for solver in self._solvers:
            solver.rest()

    def _work(
        self, worker: int, assignment: Assignment, news: Sequence[Any], arrival: float
    ) -> tuple[float, Reported]:
        solver = self._solvers[worker]
        solver.spend(max(arrival - solver.clock(), 0))
        solver.spend(CALL_SECONDS, 1)
        report = self._workers[worker].work(assignment, map(bytes, news))
        solver.spend(REPORT_SECONDS, 1)
        return solver.clock() + LATENCY, Reported(worker, report)

    def _expect(self, due: float, event: Event | _Pending) -> None:
        heapq.heappush(self._events, (due, next(self._order), event))

    def _carrying(self, news: bytes) -> float:
        return max(len(news) - _HEADER, 0) * self._byte_seconds

    def _charge(self, seconds: float) -> None:
        seconds += time.thread_time() - self._resumed
        self._resumed = time.thread_time()
        self._now += seconds
        self.driver_seconds += seconds
