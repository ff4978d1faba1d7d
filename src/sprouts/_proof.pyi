"""Native row checking and row choosing, on the kernel's move generator.

A position beyond the kernel's limits raises `_kernel.LimitError`.
"""

from collections.abc import Callable, Sequence

from sprouts._kernel import KeyFile

_Claim = tuple[str, bool]  # A position, and whether to show only that its nimber is not 0.
_Fact = tuple[str, int]  # A canonical land and its nimber.
_Mend = Callable[[str, int], None]  # Must add to the rows the support that a fact lacks, or raise.
_Tick = Callable[[int], None]  # Is often told how many rows have been examined, and may raise.

BEYOND_NIMBERS: int
"""Larger than any land's nimber. Cut larger numbers down to it: the row stays false."""

class Rows:
    """Lands and their stated nimbers. The first one given for a land is kept."""

    def __init__(self, loops: bool) -> None: ...
    def __len__(self) -> int: ...
    def add(
        self,
        lands: Sequence[str],
        nimbers: Sequence[int],
        efforts: bytes = b"",
        canonical: bool = False,
    ) -> int | None:
        """Stops at the first string that is not one well-spelled land, and returns its index.

        `canonical` promises stored spellings and saves time. A false promise only hides rows.
        """
    def add_keys(self, keys: bytes, nimbers: bytes, efforts: bytes) -> None:
        """As for `Solver.add_keys`. To `keys`, these lands have `_kernel.MAX_LIVES`."""
    def attach(self, files: Sequence[KeyFile]) -> None:
        """From now on, a land with no row gets one from these files, as if by `add_keys`."""
    def clear(self) -> None:
        """Forget every row. A `Cover` of them must then `adopt` again; a `Checker` must go."""
    def keys(
        self, from_lives: int, below_lives: int, first: int = 0, count: int = ...
    ) -> tuple[bytes, bytes, bytes]:
        """Of `count` rows from the `first`, those in a range of lives, for `Solver.add_keys`."""

class Checker:
    """Checks statements, taking the rows as true. Rows may be added between calls.

    With `bounds`, a move may also be answered as in format 3.
    """

    def __init__(self, rows: Rows, bounds: bool = False) -> None: ...
    def faults(self, land: str, nimber: int, most: int = 1) -> list[tuple[str | None, int]]:
        """Why the row fails: (a move with no answer, `nimber`) or (None, a nimber not reached)."""
    def value(self, position: str) -> int | None:
        """The xor of the rows of the position's lands, if each has one."""
    def differs(self, position: str, nimber: int) -> bool:
        """Whether the rows show that the position does not have this nimber."""

class Descent:
    """Chooses a first proof from `rows`, in one pass from the claims down.

    `guide` is the weights that price the rows, or empty. `memory` is for the ways of one batch.
    Call `begin` or `resume` first. If that returns False, the rows do not hold or support what it
    was given, and the descent is unfit for use.
    """

    def __init__(self, rows: Rows, guide: bytes, threads: int, memory: int) -> None: ...
    def begin(self, claims: Sequence[_Claim]) -> bool: ...
    def resume(self, open: Sequence[_Fact], done: Sequence[_Fact]) -> bool: ...
    def advance(self, mend: _Mend) -> None:
        """Meet the needs of a batch of open rows. If it raises, nothing has changed."""
    def open(self) -> list[_Fact]:
        """The chosen rows whose own needs are not yet met."""
    def done(self) -> list[_Fact]:
        """The other chosen rows, by falling lives."""
    def burdens(self) -> list[float]:
        """For each of those: 1, plus its share of the burden of each row chosen for it.

        The proof must be complete, and not resumed.
        """
    def lives(self) -> int:
        """Of the largest open row, or 0 if the proof is complete."""
    def __len__(self) -> int: ...

class Cover:
    """Makes a proof of the claims, the incumbent, smaller with other `rows`, and never larger.

    A call raises `_kernel.MemoryLimitError` if the rows that it examines outgrow `memory`.
    """

    def __init__(
        self,
        rows: Rows,
        claims: Sequence[_Claim],
        guide: bytes,
        threads: int,
        memory: int,
        seed: int,
    ) -> None: ...
    def adopt(self, proof: Sequence[_Fact], whole: bool, tick: _Tick) -> bool:
        """Start anew from `proof`, or return False if it does not prove the claims.

        `whole` examines at once every row that could serve. The other methods need a call that has
        returned True.
        """
    def recover(self, rounds: int, patience: int, mend: _Mend | None, tick: _Tick) -> None:
        """Cover the claims afresh up to `rounds` times, but not once `patience` rows are examined.

        `mend` may be None after an `adopt` with `whole`.
        """
    def exchange(self, passes: int, tick: _Tick) -> None:
        """Try `passes` times to replace each row by others. With 0, only drop spare rows."""
    def chosen(self) -> list[tuple[str, int, float, bytes]]:
        """The incumbent by rising lives, and last the claims. It is whole even after an exception.

        Each is a land, its nimber, its burden, and as uint32 the places of the rows that it needs.
        """
    def spares(self) -> list[_Fact]:
        """After `chosen`: the other rows that an about equally small proof held since `adopt`."""
