"""The native Sprouts kernel. `loops` is True for standard rules and False for no-loop rules."""

from collections.abc import Callable, Sequence

MAX_SPOTS: int
MAX_LIVES: int

class NotationError(ValueError):
    """A malformed or oversized string. `args` is (message, index of the byte at fault)."""

class LimitError(RuntimeError):
    """A well-spelled position that is beyond the kernel, such as a region with 2^40 moves."""

class MemoryLimitError(LimitError):
    """The moves of one position, or of one line of play, do not fit in the memory limit."""

class Watch:
    """Puts this thread's calls into every native module under limits, inside a `with` block.

    A call runs `check()` each time it has worked for another `interval` seconds. If that raises,
    the call ends with the same exception, and its object stays usable with all that it has proved.
    Calls shorter than `interval` never run it. `check` must not use the object being called.

    `memory` limits the bytes of one call's moves and results: past it, or past 64 MiB if that is
    more, the call raises `MemoryLimitError`. Solvers and censuses go by their own `memory` instead.

    On the main thread, calls also let signal handlers run and raise, with or without a watch.
    """

    def __init__(
        self, check: Callable[[], object], memory: int | None = None, interval: float = 0.05
    ) -> None: ...
    def __enter__(self) -> None: ...
    def __exit__(self, *error: object) -> None: ...

def canonical(position: str) -> str:
    """The stored spelling: reduced lands joined by `+`, or `!` for the empty position."""

def lives(position: str) -> int:
    """Lives left after reduction."""

def children(position: str, loops: bool) -> list[str]:
    """The distinct canonical positions one move away, sorted."""

class Estimate:
    """Work still needed to prove a position lost or won, for the player to move.

    `to_lose` is 0 exactly when it is proved lost, and `to_win` is then infinite; likewise the
    other way round. In normal play a couple's `to_lose` grows with the sum of its options'
    `to_win`, plus a surcharge. Its `to_win` is the `to_lose` of the option that looks
    cheapest once each is multiplied by its handicap.
    """

    @property
    def to_lose(self) -> float: ...
    @property
    def to_win(self) -> float: ...

class Facts:
    """Newly proved facts, as column buffers in Arrow's layout.

    Each is a land with its nimber or, in misère play, a lost position.
    """

    def __len__(self) -> int: ...
    @property
    def offsets(self) -> bytes:
        """int64, one more than there are facts: a `large_string` array with `text`."""
    @property
    def text(self) -> bytes:
        """Canonical strings."""
    @property
    def keys(self) -> bytes:
        """16 bytes each. They depend on the release and, in misère play, on `small`."""
    @property
    def nimbers(self) -> bytes:
        """uint8; empty in misère play."""
    @property
    def lives(self) -> bytes:
        """int16."""
    @property
    def efforts(self) -> bytes:
        """uint8: log2 of the children generated for the proof. Costly facts are kept longest."""

class Counts:
    """Totals since the solver was made."""

    @property
    def expansions(self) -> int: ...
    @property
    def children(self) -> int: ...
    @property
    def proved(self) -> int:
        """Facts that this solver proved."""
    @property
    def held(self) -> int:
        """Nimbers in its table now; in misère play, positions whether proved or not."""
    @property
    def capacity(self) -> int:
        """Entries that the table can hold within its budget."""
    @property
    def table_bytes(self) -> int:
        """Present size of that table."""

class KeyFile:
    """Facts by key, in buckets that are tested whenever they are read.

    A record is a key, a value and an effort: 18 bytes. A line of 64 bytes for each bucket lies
    from `start` on, and then come the blocks. Only the 16-byte `seal` of `encode` opens them.
    """

    def __init__(self, descriptor: int, seal: bytes, start: int, buckets: int) -> None:
        """Keeps its own copy of the descriptor. Raises `ValueError` if the file is too short."""
    @property
    def damaged(self) -> bool:
        """Whether any read has failed its test. Such a read gives no record."""
    def map(self) -> None:
        """Map the lines, as `Solver.attach` would. Raises `RuntimeError` if that is refused."""
    def check(self, first: int, end: int) -> None:
        """Test a range of buckets."""
    def read(self, first: int, end: int) -> bytes:
        """Their records."""
    @staticmethod
    def encode(
        records: bytes, seal: bytes, buckets: int, first: int, end: int, offset: int
    ) -> tuple[bytes, bytes]:
        """The lines and the blocks of a range of buckets, whose first block will lie at `offset`.

        Other buckets' records are ignored. Raises `RuntimeError` if one key has two values.
        """

class Solver:
    """Normal-play search over couples: a position plus a Nim heap.

    A couple is lost exactly when the position's nimber equals the heap. Tables grow up to
    `memory` bytes in all and then evict. Positions may be spelled in any way. Only `stop` may be
    called while another call is running.
    """

    def __init__(
        self, loops: bool, memory: int, threads: int = 1, seed: int = 0, guide: bytes = b""
    ) -> None: ...
    def use_guide(self, guide: bytes) -> None:
        """Go on with other weights, or with none if empty. Other bytes raise `ValueError`."""
    def plan_guide(self, guide: bytes, facts: int) -> None:
        """Change to `guide` at the first `search` or `options` that finds so many facts held.

        `use_guide` cancels the plan.
        """
    def forget_estimates(self) -> None:
        """Keep only what is proved. `search` does this by itself, ever more rarely."""
    def use_bounds(self, stubborn_work: float) -> None:
        """Change the children after which the search tries to get round a couple by a bound."""
    def keep_pace(self, children: int) -> None:
        """Forget estimates as if this solver alone had generated so many children.

        Solvers that search together must be told the same number: each ignores the trusted
        estimates of one that has forgotten more often, or less.
        """
    def search(
        self, position: str, heap: int = 0, seconds: float = ..., children: int = ...
    ) -> Estimate:
        """Work on a couple, without the GIL, until it is proved or a budget ends.

        A later call carries on from the tables. The budgets default to no limit. An expansion
        that is still going 0.2 s after `seconds` is dropped. If a call reaches nothing new in its
        time, the next for the same couple gets twice as long, so that short calls still advance.
        """
    def pursue(self, position: str, heap: int, seconds: float) -> Estimate:
        """Like `search`, but if the solver has several threads they go on after the call.

        They stop at the proof, at `rest`, or soon after a second with no `pursue`. Meanwhile any
        method may be called, but `search`, `path`, `attach` and whatever changes the guide or
        forgets estimates end the pursuit. An error in it is raised by the next `pursue`, `search`
        or `rest`.
        """
    @property
    def pursuing(self) -> bool: ...
    def rest(self) -> None:
        """End the pursuit, if there is one. The next begins where its threads were."""
    def stop(self) -> None:
        """Make the running search or pursuit, and every later one, end within about 0.2 s."""
    def estimate(self, position: str, heap: int = 0) -> Estimate:
        """What the tables and the guide say, with no search."""
    def simplify(self, position: str, heap: int = 0) -> tuple[list[str], int]:
        """Fold lands of known nimber into the heap. The other lands come easiest first."""
    def options(self, land: str, heap: int = 0) -> list[tuple[list[str], int, Estimate, float]]:
        """Every distinct option of a one-land couple, heap moves too, simplified and estimated.

        The last item is its handicap.
        """
    def take_marks(self, worker: int, seconds: float = 0) -> bytes:
        """Hints that say where this worker's threads are, for other solvers to keep away.

        `seconds` is the length of the assignment, which is brief if it is a pursuit of up to 50 ms.
        Marks that `add_hints` has taken in lapse at the third call, or after 96 brief assignments,
        unless they are renewed.
        """
    def take_turns(self, lead: int, beside: Solver | None = None) -> None:
        """Simulate a core for each thread: they run in turn, at most `lead` children apart.

        They then share their shapes and guesses, outside `memory`. They also share those of the
        solver `beside`, which must have the same guides and never search at the same time.
        """
    def advance(self, children: int) -> None:
        """Let a pursuit that takes turns generate so many children. It stands still otherwise."""
    def chance(self, land: str, heap: int) -> float:
        """The guide's chance that an open couple is lost."""
    def nimber(self, position: str) -> int | None:
        """The nimber, if that of every land is in the table."""
    def winning_move(self, position: str) -> str | None:
        """A child that the table shows to have nimber 0, if there is one."""
    def path(self) -> list[tuple[str, int]]:
        """The couples that the first thread was inside when the last search ran out of budget."""
    def take_facts(self) -> Facts:
        """What was proved since the last call. It piles up outside `memory` until taken."""
    def keys(self, positions: Sequence[str]) -> bytes:
        """16 bytes for each, as in `Facts.keys`. Zeros for one that is not a single land."""
    def attach(self, files: Sequence[KeyFile]) -> None:
        """From now on, look for a nimber in these files when it is not in the table."""
    def add_keys(self, keys: bytes, nimbers: bytes, efforts: bytes) -> None:
        """Believe another solver's facts. These do not come back from `take_facts`."""
    def add_lands(self, lands: Sequence[str], nimbers: bytes, efforts: bytes) -> None:
        """Believe stored facts about single lands, in the same way."""
    def take_hints(self, least_effort: int) -> bytes:
        """The won and open couples visited since the last call, at 32 bytes each.

        Nothing is kept before the first call. `least_effort` filters what the next call returns.
        """
    def best_hints(self, most: int) -> bytes:
        """The visits with the most work behind them, to save for a resumed run."""
    def add_hints(self, hints: bytes, trusted: bool) -> None:
        """Add the work of other solvers to this one's, and adopt their estimates.

        After an assignment that was not brief, it adopts only hints with more work than its own.
        Unless `trusted`, a won couple counts only as easy to win, so no bytes can change a value.
        """
    def advise(self, position: str, heap: int, to_lose: float, to_win: float, work: float) -> None:
        """Adopt one couple's estimate in the same way, untrusted. `work` counts children."""
    def counts(self) -> Counts: ...
