"""Relay new facts between workers, in as much volume as is worth their time."""

import itertools
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

# Reading this many facts and hints a second costs a thread a few percent of its time.
FACTS_PER_SECOND = 800_000
# Workers with threads read on several of them, and so may get up to this many times as much...
_MOST_READERS = 4
_MOST_STREAMS = 64  # ...as long as all workers together get no more: about a gigabyte a second.
# So many threads would swamp the driver before their rate is known, so they begin with a threshold.
_SWAMPING_THREADS, _FIRST_EFFORT = 512, 5
_LARGE = 100_000  # Bytes from which Ray would copy a batch into its store for each receiver.
_FEW = 8  # Up to this many workers, each batch travels on its own and at once.


class _Bundle(NamedTuple):
    parcel: object  # The bytes, or what `publish` made of them.
    size: int
    author: int | None
    sealed: float


class Relay:
    """A bounded log that each worker reads at its own pace.

    It keeps the last `keep` seconds, which may be in no shard yet, for workers that join. A worker
    that misses some facts may prove them again, but cannot reach a wrong value.
    """

    def __init__(
        self,
        publish: Callable[[bytes], object],
        most_bytes: int,
        keep: float,
        rate: float = FACTS_PER_SECOND,
    ) -> None:
        self.least_effort = 0
        self._publish = publish
        self._most_bytes = most_bytes
        self._keep = keep
        self._rate = rate
        self._log: deque[_Bundle] = deque()
        self._bytes = 0
        self._end = 0  # Bundles ever sealed.
        self._cursors: dict[int, int] = {}
        self._threads: dict[int, int] = {}
        self._loose: list[bytes] = []
        self._reports = 0
        # Since when, how many facts, in how many reports.
        self._window: tuple[float, int, int] | None = None

    def admit(self, worker: int, threads: int) -> None:
        self._threads[worker] = threads
        if sum(self._threads.values()) >= _SWAMPING_THREADS:
            self.least_effort = max(self.least_effort, _FIRST_EFFORT)

    def post(self, worker: int, news: bytes, rows: int, now: float, loading: bool = False) -> None:
        """Take one report's facts, which may be none."""
        if not loading:  # A worker that is reading the store says nothing about the rate to come.
            self._regulate(rows, now)
        if len(self._cursors) <= _FEW and not self._loose:
            if news:
                large = len(news) > _LARGE and len(self._cursors) > 2
                self._append(
                    _Bundle(self._publish(news) if large else news, len(news), worker, now)
                )
            return
        # With many workers, an assignment would otherwise carry one batch from each of them.
        self._loose += [news] if news else []
        self._reports += 1
        if self._reports >= len(self._cursors) / _FEW:
            self.seal(now)

    def seal(self, now: float) -> None:
        """Make all posted facts available to `collect`."""
        if self._loose:
            news = b"".join(self._loose)
            self._append(_Bundle(self._publish(news), len(news), None, now))
        self._loose, self._reports = [], 0

    def collect(self, worker: int) -> list[object]:
        """What the worker has not seen yet."""
        unseen = self._end - self._cursors.get(worker, 0)
        self._cursors[worker] = self._end
        bundles = itertools.islice(reversed(self._log), unseen)
        return [entry.parcel for entry in bundles if entry.author != worker][::-1]

    def dismiss(self, worker: int) -> None:
        self._cursors.pop(worker, None)
        self._threads.pop(worker, None)

    def _append(self, entry: _Bundle) -> None:
        self._log.append(entry)
        self._end += 1
        self._bytes += entry.size
        while len(self._log) > 1 and (
            self._bytes > self._most_bytes or self._log[0].sealed < entry.sealed - self._keep
        ):
            self._bytes -= self._log.popleft().size

    def _readers(self) -> float:
        threads = min(self._threads.values(), default=1)
        return max(min(threads, _MOST_READERS, _MOST_STREAMS / (len(self._threads) or 1)), 1)

    def _regulate(self, rows: int, now: float) -> None:
        since, facts, reports = self._window or (now, 0, 0)
        self._window = since, facts + rows, reports + 1
        # A worker holds two assignments, so only its third report shows a new threshold's effect.
        if reports >= 3 * len(self._cursors) and now > since:
            rate = facts / (now - since) / self._readers()
            if rate > self._rate:
                self.least_effort = min(max(self.least_effort + 1, 4), 40)
            elif rate < self._rate / 3:
                self.least_effort = self.least_effort - 1 if self.least_effort > 4 else 0
            self._window = now, 0, 0
