"""One step of a search: take in reports, relay facts and hand out assignments."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from sprouts.pipeline.relay import Relay
from sprouts.pipeline.scheduler import Scheduler
from sprouts.workers.protocol import Assignment, Key, Report

SHORTEST_SLICE, LONGEST_SLICE = 0.02, 0.2
SLICE_PER_WORKER = 0.002  # An assignment costs the driver about a millisecond.
_MANY_THREADS = 4
_BRIEF_WORK = 0.08  # Seconds, of all its threads together, that a pursuing worker does on old news.
_BRIEF_PER_WORKER = 0.0015  # A busy driver only delays such a worker's news, so it is spared less.


class Joined(NamedTuple):
    worker: int
    depth: int  # Assignments that it can hold. With two, it never waits for the driver.
    threads: int = 1

    @classmethod
    def remote(cls, worker: int, threads: int) -> "Joined":
        """A second assignment saves a round trip, but its facts and marks are a slice older.

        With many threads that costs more than the wait, and in a pursuit there is no wait.
        """
        return cls(worker, 1 if threads >= _MANY_THREADS else 2, threads)


class Left(NamedTuple):
    """The worker will report no more, and its number is never used again."""

    worker: int


class Reported(NamedTuple):
    worker: int
    report: Report


Event = Joined | Left | Reported


class Pool(Protocol):
    """Workers, wherever they run."""

    @property
    def shares(self) -> bool:
        """Whether any other worker may come to need one worker's facts."""

    def now(self) -> float: ...

    def send(self, worker: int, assignment: Assignment, news: Sequence[object]) -> None: ...

    def publish(self, news: bytes) -> object:
        """Make facts available to many workers, as something that `send` takes."""

    def poll(self) -> list[Event]:
        """Wait for events, but no longer than a fraction of a second."""


@dataclass
class Totals:
    expansions: int = 0
    children: int = 0
    facts: int = 0
    assignments: int = 0
    times: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))

    def add(self, report: Report) -> None:
        self.expansions += report.expansions
        self.children += report.children
        self.facts += report.facts
        self.assignments += 1
        for activity, seconds in report.times.items():
            self.times[activity] += seconds


class Driver:
    def __init__(self, scheduler: Scheduler, relay: Relay, pool: Pool) -> None:
        self.scheduler = scheduler
        self.totals = Totals()
        self.memory: dict[int, int] = {}  # Resident bytes of each present worker.
        self.loading: set[int] = set()  # Workers that are still reading the store.
        self.seconds: defaultdict[Key, float] = defaultdict(float)  # Clock time, by goal.
        self._relay = relay
        self._pool = pool
        self._held: dict[int, int] = {}
        self._joined: dict[int, Joined] = {}
        self._goals: dict[int, Key] = {}  # Of each large worker whose last assignment had just one.
        self._hungry: dict[int, None] = {}  # Workers with room for an assignment, in order.
        self._to_flush: set[int] = set()
        self._searching = 0.0  # Clock time spent searching so far.
        self._credited: float | None = None  # Up to when that time is charged to goals.

    @property
    def slice(self) -> float:
        """Short while the run is young, so that the top of the tree opens quickly."""
        seconds = min(max(self._searching / 50, SHORTEST_SLICE), LONGEST_SLICE)
        if self.scheduler.starved:
            seconds /= 4
        return max(seconds, SLICE_PER_WORKER * self.scheduler.busy_workers)

    def step(self) -> None:
        for event in self._pool.poll():
            worker = event.worker
            if isinstance(event, Reported):
                self._receive(worker, event.report)
            elif isinstance(event, Joined):
                if not self._held:
                    self._credited = self._pool.now()
                self._held[worker], self._joined[worker], self.memory[worker] = 0, event, 0
                self._hungry[worker] = None
                self._relay.admit(worker, event.threads)
            else:
                self.scheduler.dismiss(worker)
                self._relay.dismiss(worker)
                del self._held[worker], self._joined[worker], self.memory[worker]
                self._goals.pop(worker, None)
                self._hungry.pop(worker, None)
                self._to_flush.discard(worker)
                self.loading.discard(worker)
        if not self.scheduler.done:
            self._feed()
            self._flush_idle()

    def flush(self) -> None:
        """Have every worker write its facts with its next assignment."""
        self._to_flush = set(self._held)
        self._flush_idle()

    def _flush_idle(self) -> None:
        for worker in [worker for worker in self._to_flush if not self._held[worker]]:
            self._send(worker, must=True)

    def _receive(self, worker: int, report: Report) -> None:
        now = self._pool.now()
        self.totals.add(report)
        self.memory[worker] = report.memory
        (self.loading.add if report.loading else self.loading.discard)(worker)
        self._relay.post(worker, report.news, report.news_rows, now, report.loading)
        spent = self.scheduler.receive(worker, report)
        if self._credited is not None and (total := sum(spent.values())):
            # No goal is charged for reading or writing the store.
            storing = report.times.get("load", 0.0) + report.times.get("store", 0.0)
            elapsed = max(now - self._credited - storing / len(self._held), 1e-9)
            self._credited = now
            self._searching += elapsed
            for goal, seconds in spent.items():
                self.seconds[goal] += elapsed * seconds / total
        elif "load" in report.times and not self._searching:
            self._credited = now
        self._held[worker] -= 1
        # The last to report goes first: it has the facts that its findings rest on.
        self._hungry.pop(worker, None)
        self._hungry[worker] = None

    def _feed(self) -> None:
        for worker in reversed(list(self._hungry)):
            if not self._held[worker] and not self._send(worker):
                self.scheduler.starved = True
                self._relay.seal(self._pool.now())
                return
        self.scheduler.starved = False
        for worker in list(self._hungry):
            self._send(worker)

    def _send(self, worker: int, *, must: bool = False) -> bool:
        assignment = self.scheduler.assign(worker, self.slice, must=must)
        if assignment is None:
            return False
        assignment.share, assignment.least_effort = self._pool.shares, self._relay.least_effort
        assignment.worker, assignment.flush = worker, worker in self._to_flush
        assignment.children = self.totals.children
        # Workers share their best hints, so only the longest-serving one saves them.
        assignment.save_hints = assignment.flush and worker == next(iter(self._held))
        self._to_flush.discard(worker)
        self._plan_pursuit(worker, assignment)
        self._pool.send(worker, assignment, self._relay.collect(worker))
        self._held[worker] += 1
        if self._held[worker] == self._joined[worker].depth:
            del self._hungry[worker]
        return True

    def _plan_pursuit(self, worker: int, assignment: Assignment) -> None:
        """A large worker with one goal searches on while it reports, and so can report often."""
        before, threads = self._goals.pop(worker, None), self._joined[worker].threads
        # Steered threads cannot go on alone, since their next couple is chosen for them.
        unaided = self.scheduler.together and not self.scheduler.steered
        if not (unaided and threads >= _MANY_THREADS and len(assignment.tasks) == 1):
            return
        self._goals[worker] = goal = assignment.tasks[0].key
        # A change of goal sends every thread down from the top, so an ordinary slice comes first.
        assignment.pursue = goal == before
        if assignment.pursue and assignment.share:
            brief = max(_BRIEF_WORK / threads, _BRIEF_PER_WORKER * self.scheduler.busy_workers)
            assignment.seconds = min(assignment.seconds, brief)
