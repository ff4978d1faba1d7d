"""Normal play as an engine: nodes are couples of a position and a Nim heap."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import pyarrow as pa

from sprouts import _kernel
from sprouts.errors import SproutsError
from sprouts.games.solver import new_solver
from sprouts.inputs import shorten
from sprouts.rules import Variant
from sprouts.storage import ContradictionError, Store
from sprouts.workers.engines.facts import facts_batch
from sprouts.workers.engines.guide import store_guide
from sprouts.workers.engines.steering import Steering
from sprouts.workers.engines.stored import StoredFacts, room
from sprouts.workers.protocol import (
    LOST,
    NIMBER,
    WINNER,
    WON,
    Answer,
    Estimate,
    Key,
    Split,
    Work,
)
from sprouts.workers.wire import column_bytes

# Children to spend on deriving again what other workers' facts already imply.
_GLANCE = 5_000
_HINT_EFFORT = 6  # A hint needs this much more effort than a fact to be worth sending.
_SAVED_HINTS = 250_000

_Search = Callable[[str, int, float], _kernel.Estimate]


@contextmanager
def _explained(action: str) -> Iterator[None]:
    try:
        yield
    except _kernel.LimitError as error:
        raise SproutsError(f"cannot {action}: {error}") from None
    except RuntimeError as error:  # The kernel was given two nimbers for one land.
        raise ContradictionError(f"cannot {action}: {error}.") from None


def _plain(found: _kernel.Estimate) -> Estimate:
    return Estimate(found.to_lose, found.to_win)


@dataclass(frozen=True)
class NormalPlay:
    variant: Variant
    lives: int  # Of the largest goal: no larger land can be of use.
    steer: bool = False

    def engine(self, memory: int, threads: int, seed: int) -> "NormalEngine":
        solver = new_solver(self.variant, memory, threads, seed)
        steering = Steering(solver, self.variant.loops, threads) if self.steer else None
        return NormalEngine(self, solver, steering)

    def known(self, store: Store, goals: Sequence[Key]) -> dict[Key, Answer]:
        rows = store.lookup(self.variant.rules, [position for position, _ in goals], hurried=True)
        return {
            (position, kind): row
            for position, kind in goals
            if (row := rows.get(position))
            and (row["winner"] == "second" or row["winning_move"])
            and (kind == WINNER or row["nimber"] is not None)
        }


class NormalEngine:
    shared: tuple[str, ...] = ("key", "nimber", "effort")
    hint_bytes = 32

    def __init__(
        self, game: NormalPlay, solver: _kernel.Solver, steering: Steering | None = None
    ) -> None:
        self._game = game
        self._solver = solver
        self._steering = steering
        self._answers: dict[Key, Answer] = {}
        self.stored: StoredFacts | None = None

    def load(self, store: Store) -> Iterator[None]:
        stored = self.stored = StoredFacts(
            self._solver, store, self._game.variant, self._game.lives
        )
        if guide := store_guide(store, self._game.variant.rules):
            self._solver.use_guide(guide)
        yield from stored.load()
        for batch in store.nimbers(self._game.variant.rules, room(self._solver), stored.covered):
            useful = batch.filter(batch["lives"].to_numpy() <= self._game.lives)
            for first in range(0, len(useful), 16_384):
                rows = useful.slice(first, 16_384)
                values = column_bytes(rows, "nimber"), column_bytes(rows, "effort")
                lands = rows["position"].to_pylist()
                try:
                    with _explained(f"use the facts of {store.location}"):
                        self._solver.add_lands(lands, *values)
                except ContradictionError:
                    store.lookup(self._game.variant.rules, lands)  # Its error names the two shards.
                    raise
                yield
            yield

    def search(self, key: Key, seconds: float) -> Estimate:
        return self._work_on(key, seconds, (self._steering or self._solver).search)

    def pursue(self, key: Key, seconds: float) -> Estimate:
        if (found := self._work_on(key, seconds, self._solver.pursue)).settled:
            self.rest()  # If a thread has met a contradiction, no answer may be given.
        return found

    def rest(self) -> None:
        with _explained("go on searching"):
            self._solver.rest()

    def _work_on(self, key: Key, seconds: float, search: _Search) -> Estimate:
        with _explained(f"solve {shorten(key[0], 80)}"):
            return (self._couple if key[1] >= 0 else self._goal)(key, seconds, search)

    def _estimate(self, key: Key) -> Estimate:
        return _plain(self._solver.estimate(*key))

    def _couple(self, key: Key, seconds: float, search: _Search) -> Estimate:
        return _plain(search(*key, seconds)) if seconds else self._estimate(key)

    def _goal(self, goal: Key, seconds: float, search: _Search) -> Estimate:
        """Search the next couple that a goal needs. Only an answer settles it."""
        if needs := self._needs(goal):
            key, before = min(needs.parts, key=lambda part: part[1].to_lose if needs.choice else 0)
            after = self._couple(key, seconds / 8 if needs.choice else seconds, search)
            if not after.settled:
                return after
            if self._needs(goal):
                return before
        return WON if self._answers[goal]["winner"] == "first" else LOST

    def _needs(self, goal: Key) -> Split | None:
        """The open couples between a goal and its answer, which is noted once there are none."""
        position, kind = goal
        if kind == NIMBER and (parts := self._open_nimbers(self._solver.simplify(position)[0])):
            return Split(False, parts)
        if not (whole := self._estimate((position, 0))).settled:
            return Split(False, [((position, 0), whole)])
        move = self._solver.winning_move(position) if whole.to_lose else None
        if whole.to_lose and move is None:
            # A bound names no move, and a stored nimber may have lost the facts that support it.
            children = _kernel.children(position, self._game.variant.loops)
            options = [((child, 0), self._estimate((child, 0))) for child in children]
            move = next((key[0] for key, found in options if not found.to_lose), None)
            if move is None:
                if any(found.to_win for _, found in options):
                    return Split(True, [option for option in options if option[1].to_win])
                raise SproutsError(
                    f"the facts say that {position} is won, yet every move from it loses. "
                    "Check the store with `sprouts verify --store DIR`."
                )
        self._answers[goal] = {
            "rules": self._game.variant.rules,
            "position": position,
            "lives": _kernel.lives(position),
            "winner": "first" if move else "second",
            "nimber": self._solver.nimber(position) if move else 0,
            "winning_move": move,
        }
        return None

    def _open_nimbers(self, lands: Sequence[str]) -> list[tuple[Key, Estimate]]:
        """For each land of unknown nimber, the smallest heap that is not ruled out."""
        parts = []
        for land in dict.fromkeys(lands):
            heap = 0
            while not (found := self._glance(land, heap)).to_win:
                heap += 1
            if found.to_lose:
                parts.append(((land, heap), found))
        return parts

    def _glance(self, land: str, heap: int) -> Estimate:
        if self._solver.pursuing:  # Its threads derive what they need, and reports should not wait.
            return self._estimate((land, heap))
        return _plain(self._solver.search(land, heap, children=_GLANCE))

    def split(self, key: Key) -> Split | None:
        with _explained(f"solve {shorten(key[0], 80)}"):
            return self._parts(key) if key[1] >= 0 else self._needs(key)

    def _parts(self, key: Key) -> Split | None:
        lands, heap = self._solver.simplify(*key)
        if parts := self._open_nimbers(lands[:-1]):
            return Split(False, parts)
        lands, heap = self._solver.simplify(*key)
        if len(lands) != 1:
            return None
        listed = self._solver.options(lands[0], heap)
        unrefuted = [option for option in listed if option[2].to_win]
        options = [
            (("+".join(left) or "!", rest), _plain(found)) for left, rest, found, _ in unrefuted
        ]
        handicaps = [handicap for *_, handicap in unrefuted]
        return Split(True, options, len(listed) - len(unrefuted), handicaps)

    def answer(self, goal: Key) -> Answer:
        return self._answers.pop(goal)

    def take_facts(self) -> pa.RecordBatch | None:
        if not len(facts := self._solver.take_facts()):
            return None
        nimbers = pa.Array.from_buffers(pa.uint8(), len(facts), [None, pa.py_buffer(facts.nimbers)])
        return facts_batch(facts, self._game.variant.rules).append_column("nimber", nimbers)

    def learn(self, news: pa.RecordBatch) -> None:
        with _explained("use another worker's facts"):
            self._solver.add_keys(*(column_bytes(news, name) for name in self.shared))

    def take_hints(self, least_effort: int) -> bytes:
        return self._solver.take_hints(least_effort + _HINT_EFFORT)

    def keep_pace(self, children: int) -> None:
        self._solver.keep_pace(children)

    def take_marks(self, worker: int, seconds: float = 0) -> bytes:
        return self._solver.take_marks(worker, seconds)

    def best_hints(self) -> bytes:
        return self._solver.best_hints(_SAVED_HINTS)

    def add_hints(self, hints: bytes, trusted: bool) -> None:
        self._solver.add_hints(hints, trusted)

    def work(self) -> Work:
        counts = self._solver.counts()
        return Work(counts.expansions, counts.children)

    def stop(self) -> None:
        if self._steering:
            self._steering.stop()
        self._solver.stop()
