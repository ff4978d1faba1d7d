"""A worker runs assignments on its engine, and keeps what it proves until that is in a shard."""

import secrets
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

import pyarrow as pa

from sprouts import _kernel
from sprouts.errors import SproutsError
from sprouts.limits import STOP_COMMAND, Limits, StoppedError
from sprouts.machine import resident_memory
from sprouts.storage import ContradictionError, Store, StoreError, StoreFullError
from sprouts.storage.shards.names import MAX_ROWS
from sprouts.workers.engines.stored import Caching, StoredFacts
from sprouts.workers.outline import Outline, splits_along
from sprouts.workers.protocol import (
    Assignment,
    Engine,
    Estimate,
    Finding,
    Hinting,
    Key,
    Marking,
    Report,
    Task,
    Work,
)
from sprouts.workers.wire import pack, unpack

_STICKINESS = 1.5  # As in df-pn: leave an option only once it looks this much worse than the next.
_LOADING_SECONDS = 0.5
# Seconds between looks for new indexes. They grow with the worker's age, to spare a shared store.
_SOONEST_REFRESH, _LATEST_REFRESH = 2.0, 120.0
_RELAY = "exchange"  # The name of that activity in run records.
_SUPPORT = 16  # The last facts before a task is settled are relayed however cheap: they prove it.


class Worker:
    """`buffer` is how many bytes of facts may wait for a shard.

    With no store, or a read-only one, none is kept. `memory` is this process's share in bytes.
    `limits` are for a worker in the driver's own thread, which nobody is free to `stop`.
    """

    def __init__(
        self,
        engine: Engine,
        store: Store | None,
        buffer: int,
        clock: Callable[[], float] = time.perf_counter,
        run: str | None = None,
        memory: int | None = None,
        limits: Limits | None = None,
    ) -> None:
        self._engine = engine
        self._store = store if store and store.writable else None
        self._memory = memory
        self._limits = limits or Limits()
        self._buffer = buffer
        self._clock = clock
        self._run = run
        self._hinting = engine if isinstance(engine, Hinting) else None
        self._marking = engine if isinstance(engine, Marking) else None
        self._next_hints = 0.0
        self._loading = _load(engine, store, run) if store else None
        self._caching = engine if isinstance(engine, Caching) else None
        self._refreshing: Iterator[None] | None = None
        self._born = self._refreshed = clock()
        self._unsaved: list[pa.RecordBatch] = []
        self._unsaved_bytes = 0
        self._news: list[pa.RecordBatch] = []
        self._signature = secrets.randbits(64)  # On its news, which a large relay sends back.
        self._facts = 0
        self._reported = Work()
        self._times: defaultdict[str, float] = defaultdict(float)
        self._reported_at: float | None = None
        self._between = "idle"  # The activity between that report and the next assignment.
        self._stopped = False
        self._findings: dict[Key, Finding] = {}

    def work(self, assignment: Assignment, news: Iterable[bytes] = ()) -> Report:
        """Spend about `assignment.seconds`. Tasks that were not reached have no finding."""
        began, first = self._clock(), self._reported_at is None
        if self._reported_at is not None:
            self._times[self._between] += began - self._reported_at
        self._findings, self._between = {}, "idle"
        with self._watched():
            if self._marking and not assignment.pursue:
                self._marking.rest()
            self._learn(assignment, news, first)
            if self._loading:
                self._loading = self._advance(self._loading, _LOADING_SECONDS)
            elif self._stored:
                self._refresh(self._stored, assignment.seconds)
            # One try before a large store is loaded lets small questions be answered at once.
            if first or self._loading is None:
                seconds = assignment.seconds
                if assignment.pursue:  # Its threads have been searching all this while.
                    seconds = max(began + seconds - self._clock(), seconds / 4)
                self._search(assignment, self._clock() + seconds)
                with self._timed("split"):
                    self._split(assignment)
        self._collect(assignment)
        if assignment.flush or self._unsaved_bytes > self._buffer:
            try:
                self.flush()
            except StoreError as error:
                # A shared store may be away for a while; the facts can wait while they fit.
                if isinstance(error, StoreFullError) or not self._may_wait():
                    raise
        if assignment.save_hints and self._clock() >= self._next_hints:
            self.save_hints()
        return self._report(assignment)

    def outline(self, keys: Sequence[Key], further: int) -> Outline:
        """For the display: the parts of these nodes, and of `further` more below the last."""
        began, splits = self._clock(), {}
        if not (self._loading or self._stopped):
            with self._watched():
                splits = splits_along(self._engine, keys, further)
        return Outline(splits, self._clock() - began)

    def stop(self) -> None:
        """Safe from any thread. Later assignments return at once."""
        self._stopped = True
        self._engine.stop()

    def finish(self) -> Report:
        """Store every fact that is left, and report for the last time."""
        self.stop()
        # Either may hold a lock and a draft.
        self._loading, self._refreshing = iter(()) if self._loading else None, None
        try:
            if self._marking:
                self._marking.rest()
        finally:  # The facts of a pursuit that has failed are stored too.
            last = self.work(Assignment(0.0, share=False, flush=True))
        return last

    def flush(self) -> None:
        if self._unsaved and self._store:
            with self._timed("store"):
                facts = pa.Table.from_batches(self._unsaved)
                for first in range(0, len(facts), MAX_ROWS):
                    self._write(self._store, facts.slice(first, MAX_ROWS))
        self._unsaved, self._unsaved_bytes = [], 0

    def save_hints(self) -> None:
        """Hints only spare a resumed run some search, so a failure to save them is ignored."""
        if self._store and self._run and self._hinting and not self._loading:
            began = self._clock()
            with self._timed("store"), suppress(StoreError):
                self._store.write_blob(self._run, "hints", self._hinting.best_hints())
            # Large tables take long to read through.
            self._next_hints = began + 100 * (self._clock() - began)

    @contextmanager
    def _watched(self) -> Iterator[None]:
        """Put the kernel's calls under the limits. A stop skips the rest of the block."""
        try:
            with _kernel.Watch(self._check, self._memory):
                yield
        except StoppedError:
            self.stop()
        except _kernel.LimitError as error:
            raise SproutsError(str(error)) from None

    def _check(self) -> None:
        if self._stopped:
            raise StoppedError(STOP_COMMAND)
        self._limits()

    def _learn(self, assignment: Assignment, news: Iterable[bytes], first: bool) -> None:
        with self._timed(_RELAY):
            if self._marking:
                self._marking.keep_pace(assignment.children)
            for bundle in news:
                facts, hints = unpack(bundle, self._signature)
                if facts is not None:
                    self._engine.learn(facts)
                if hints and self._hinting:
                    self._hinting.add_hints(hints, trusted=True)
            if first and assignment.share and self._hinting:
                self._hinting.take_hints(assignment.least_effort)  # This starts their recording.

    @property
    def _stored(self) -> StoredFacts | None:
        return self._caching.stored if self._caching else None

    def _write(self, store: Store, facts: pa.Table) -> None:
        [shard] = store.write_facts(facts.select([n for n in facts.column_names if n != "key"]))
        if self._stored:
            self._stored.keep(shard, facts)

    def _refresh(self, stored: StoredFacts, seconds: float) -> None:
        now = self._clock()
        pause = min(max((now - self._born) / 20, _SOONEST_REFRESH), _LATEST_REFRESH)
        if not self._refreshing and now >= self._refreshed + pause:
            self._refreshing, self._refreshed = stored.refresh(), now
        if self._refreshing:
            steps, self._refreshing = self._refreshing, None
            try:
                self._refreshing = self._advance(steps, seconds)
            except ContradictionError:
                raise
            except StoreError:
                pass  # A shared store may be away for a while.

    def _may_wait(self) -> bool:
        return not self._stopped and self._unsaved_bytes <= self._buffer

    def _advance(self, steps: Iterator[None], seconds: float) -> Iterator[None] | None:
        """Take steps of loading for that long. Returns what is left of them."""
        deadline = self._clock() + seconds
        with self._timed("load"):
            while self._running(deadline):
                if next(steps, True):
                    return None
        return steps

    def _running(self, deadline: float) -> bool:
        return not self._stopped and self._clock() < deadline

    def _search(self, assignment: Assignment, deadline: float) -> None:
        if assignment.rivals:
            self._in_turn(assignment, assignment.confirm, deadline)
            self._best_first(assignment, deadline)
        else:
            self._in_turn(assignment, assignment.confirm + assignment.tasks, deadline)

    def _in_turn(self, assignment: Assignment, tasks: list[Task], deadline: float) -> None:
        for task in tasks:
            while self._running(deadline):
                if self._step(assignment, task, max(deadline - self._clock(), 1e-6)).settled:
                    break

    def _best_first(self, assignment: Assignment, deadline: float) -> None:
        """Share the slice between options as df-pn would: the likeliest to be lost goes first."""
        if not self._running(deadline):
            return
        to_lose = {task: self._step(assignment, task, 0).to_lose for task in assignment.tasks}
        current = None
        while to_lose and self._running(deadline):
            best = min(to_lose, key=to_lose.__getitem__)
            if not to_lose[best] or self._findings[best.key].estimate.settled:
                return
            if current is None or to_lose[current] > _STICKINESS * to_lose[best]:
                current = best
            # Steps grow with the work done, so that coming back to the search costs little.
            spent = current.spent + self._findings[current.key].seconds
            seconds = max(
                min(max(spent / 4, assignment.seconds / 64), deadline - self._clock()), 1e-6
            )
            to_lose[current] = self._step(assignment, current, seconds).to_lose

    def _step(self, assignment: Assignment, task: Task, seconds: float) -> Estimate:
        began = self._clock()
        with self._timed("search"):
            if self._marking and assignment.pursue:
                estimate = self._marking.pursue(task.key, seconds)
                self._between = "idle" if estimate.settled else "search"
            else:
                estimate = self._engine.search(task.key, seconds)
        spent = self._clock() - began
        if before := self._findings.get(task.key):
            spent += before.seconds
        answer = self._engine.answer(task.key) if task.goal and estimate.settled else None
        self._findings[task.key] = Finding(task.key, estimate, spent, answer=answer)
        if seconds and estimate.settled and assignment.least_effort:
            self._collect(assignment, _SUPPORT)
        return estimate

    def _split(self, assignment: Assignment) -> None:
        if self._stopped:
            return
        for task in assignment.look:
            self._findings[task.key] = Finding(task.key, self._engine.search(task.key, 0), 0.0)
        for task in assignment.tasks + assignment.look:
            found = self._findings.get(task.key)
            if not found or found.estimate.settled:
                continue
            if task.split:
                self._findings[task.key] = found._replace(split=self._engine.split(task.key))
            elif task.goal and int(task.spent) < int(task.spent + found.seconds):  # Once a second.
                self._findings[task.key] = found._replace(moves_left=self._moves_left(task.key))

    def _moves_left(self, key: Key) -> int | None:
        """How many options are open at the first choice under a goal."""
        while (split := self._engine.split(key)) and not split.choice:
            key = split.parts[0][0]
        return len(split.parts) if split else None

    def _collect(self, assignment: Assignment, support: int = 0) -> None:
        with self._timed("store"):
            facts = self._engine.take_facts()
            if facts is None:
                return
            self._facts += len(facts)
            self._unsaved.append(facts)
            self._unsaved_bytes += facts.get_total_buffer_size()
        if assignment.share and self._engine.shared:
            with self._timed(_RELAY):
                news = facts.select(self._engine.shared)
                if assignment.least_effort:
                    worthy = news["effort"].to_numpy() >= assignment.least_effort
                    worthy[max(0, len(worthy) - support) :] = True
                    news = news.filter(worthy)
                self._news.append(news)

    def _report(self, assignment: Assignment) -> Report:
        with self._timed(_RELAY):
            rows = sum(map(len, self._news))
            hints = b""
            if assignment.share and self._hinting:
                hints = self._hinting.take_hints(assignment.least_effort)
                if self._marking:
                    hints += self._marking.take_marks(assignment.worker, assignment.seconds)
                rows += len(hints) // self._hinting.hint_bytes
            news = pack(self._news, hints, self._signature) if rows else b""
        work = self._engine.work()
        report = Report(
            findings=list(self._findings.values()),
            news=news,
            news_rows=rows,
            expansions=work.expansions - self._reported.expansions,
            children=work.children - self._reported.children,
            facts=self._facts + work.stored - self._reported.stored,
            times=dict(self._times),
            memory=resident_memory(),
            loading=self._loading is not None,
        )
        self._news, self._facts, self._reported = [], 0, work
        self._times.clear()
        self._reported_at = self._clock()
        return report

    @contextmanager
    def _timed(self, activity: str) -> Iterator[None]:
        began = self._clock()
        try:
            yield
        finally:
            self._times[activity] += self._clock() - began


def _load(engine: Engine, store: Store, run: str | None) -> Iterator[None]:
    """Not a method: a worker that referred to itself would keep its solver alive until exit."""
    yield from engine.load(store)
    if run and isinstance(engine, Hinting) and (hints := store.read_blob(run, "hints")):
        engine.add_hints(hints, trusted=False)
