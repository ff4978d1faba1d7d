"""What the driver, a worker and a game say to each other. Nothing here knows the rules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, runtime_checkable

if TYPE_CHECKING:
    import pyarrow as pa

    from sprouts.storage import Store

# A question for an engine. For normal play: a position, and a Nim heap or a kind of goal.
Key = tuple[str, int]
# In a goal's key these stand where a heap would. Both also ask for a winning move.
WINNER, NIMBER = -1, -2
# What a goal proved, as a row for `Store.write_facts`. An empty one stores nothing.
Answer = dict[str, Any]


class Estimate(NamedTuple):
    """Work left to prove a node lost or won for the player to move; 0 means proved."""

    to_lose: float
    to_win: float

    @property
    def settled(self) -> bool:
        return not (self.to_lose and self.to_win)


LOST = Estimate(0.0, float("inf"))
WON = Estimate(float("inf"), 0.0)


class Split(NamedTuple):
    """Smaller questions that other workers can take.

    With `choice` they are the node's options: it is won if one is lost, and lost if all are won.
    Otherwise each must be settled, either way, and then the node is searched or split again.
    """

    choice: bool
    parts: Sequence[tuple[Key, Estimate]]
    refuted: int = 0  # Options that are left out of `parts` because they are won.
    # By option: the engine's factor on its `to_lose` when choosing.
    handicaps: Sequence[float] = ()


class Work(NamedTuple):
    """An engine's totals since it was made."""

    expansions: int = 0
    children: int = 0
    stored: int = 0  # Facts that it wrote to the store itself, not through `take_facts`.


class Engine(Protocol):
    """One worker's solver. Only an engine decides values."""

    # The columns of `take_facts` that other workers need. Empty if they need none.
    shared: tuple[str, ...]

    def load(self, store: Store) -> Iterator[None]:
        """Load stored facts, up to the memory budget, yielding every fraction of a second."""

    def search(self, key: Key, seconds: float) -> Estimate:
        """Work for about that long, carrying on from earlier calls. With 0, only estimate."""

    def split(self, key: Key) -> Split | None:
        """The parts of a node that is not settled, or None if it has none."""

    def answer(self, goal: Key) -> Answer:
        """The result of a goal that `search` has just settled."""

    def take_facts(self) -> pa.RecordBatch | None:
        """What was proved since the last call, oldest first.

        The columns are a shard's, with `effort` if any is shared. One named `key` is not stored.
        """

    def learn(self, news: pa.RecordBatch) -> None:
        """Take in the `shared` columns of other workers' facts."""

    def work(self) -> Work: ...

    def stop(self) -> None:
        """Called from another thread: end the running search, and every later one, at once."""


@runtime_checkable
class Hinting(Protocol):
    """An engine that can also pass on estimates of unsettled positions, `hint_bytes` each.

    Options of one node transpose so much that workers would otherwise repeat each other's search.
    """

    hint_bytes: int

    def take_hints(self, least_effort: int) -> bytes:
        """The hints made since the last call."""

    def best_hints(self) -> bytes:
        """The hints most worth saving in a checkpoint."""

    def add_hints(self, hints: bytes, trusted: bool) -> None:
        """Hints that are not `trusted` must be unable to change a value."""


@runtime_checkable
class Marking(Protocol):
    """A `Hinting` engine that searches a target together with other workers."""

    def pursue(self, key: Key, seconds: float) -> Estimate:
        """Like `search`, but its threads go on afterwards, until the key is settled."""

    def rest(self) -> None:
        """Stop those threads."""

    def keep_pace(self, children: int) -> None:
        """Hear how much all of them have searched, so as to make fresh starts when they do."""

    def take_marks(self, worker: int, seconds: float = 0) -> bytes:
        """Hints that say where it is now. Call it once for each assignment, with its length."""


class Game(Protocol):
    """A picklable recipe for engines."""

    def engine(self, memory: int, threads: int, seed: int) -> Engine: ...

    def known(self, store: Store, goals: Sequence[Key]) -> dict[Key, Answer]:
        """The goals that the store already answers."""


class Task(NamedTuple):
    key: Key
    spent: float = 0.0  # Seconds of search that it has had so far.
    goal: bool = False
    split: bool = False  # Report its parts too.


@dataclass
class Assignment:
    """One time slice of a worker, spent on these lists in turn."""

    seconds: float
    confirm: list[Task] = field(default_factory=list)  # Thought lost: prove it from the facts.
    tasks: list[Task] = field(default_factory=list)
    # The tasks are options of one node, so one that is lost ends the assignment.
    rivals: bool = False
    look: list[Task] = field(default_factory=list)  # Split, with no search.
    least_effort: int = 0  # Cheaper facts are not worth sending to other workers.
    share: bool = True
    flush: bool = False
    save_hints: bool = False
    worker: int = 0  # The number of the worker that gets it.
    children: int = 0  # That all workers have reported so far.
    pursue: bool = False  # Go on with the one task until the next assignment comes.


class Finding(NamedTuple):
    key: Key
    estimate: Estimate
    seconds: float
    split: Split | None = None
    answer: Answer | None = None
    moves_left: int | None = None


@dataclass
class Report:
    """What an assignment found. Every count covers the time since the worker's previous report."""

    findings: list[Finding] = field(default_factory=list)
    news: bytes = b""  # As `wire.pack` makes it.
    news_rows: int = 0
    expansions: int = 0
    children: int = 0
    facts: int = 0
    # Seconds by activity: load, search, split, exchange (relayed facts), store and idle.
    times: dict[str, float] = field(default_factory=dict)
    memory: int = 0
    loading: bool = False  # It has not read all of the store yet.
