"""The rows that `sprouts prove` would choose from a trial's facts.

Loaded only after the trial, so that its imports do not count in the trial's peak memory.
"""

from collections.abc import Callable, Iterable, Sequence

from sprouts import _kernel, _misere
from sprouts.configs.settings import Settings
from sprouts.errors import SproutsError
from sprouts.games.solver import shipped_guide
from sprouts.proof.checkers import Columns, Statement
from sprouts.proof.choosing import Chooser, Means, Row
from sprouts.proof.facts import proved_lands
from sprouts.proof.kernel_checkers import KernelChecker
from sprouts.proof.mending import Mender
from sprouts.rules import Variant


def rows(
    solver: _kernel.Solver,
    facts: Sequence[_kernel.Facts],
    rules: str,
    memory: int,
    claims: Sequence[tuple[str, bool]],
) -> set[str]:
    """The lands of the rows. A claim is a position, and whether the first player wins it."""
    statements = [
        Statement(position, None if won else 0, winning_move=solver.winning_move(position))
        for position, won in claims
    ]
    means = Means(Variant.named(rules), shipped_guide(rules), 1, memory, 0)
    try:
        chosen = choose(lambda: map(proved_lands, filter(None, facts)), statements, means)
    except RuntimeError as error:
        raise SproutsError(f"cannot choose the rows: {error}. Leave out --profile.") from None
    return {row.land for row in chosen}


def misere_rows(solver: _misere.Solver, claims: Sequence[tuple[str, bool]]) -> set[str]:
    """The same for misère play, where a row is a whole position."""
    first, *others = ((position, not won) for position, won in claims)
    prover = _misere.Prover(solver, *first)
    for claim in others:
        prover.add(*claim)
    while not prover.advance(1):
        pass
    return set(prover.rows())


def choose(
    facts: Callable[[], Iterable[Columns]], claims: Sequence[Statement], means: Means
) -> list[Row]:
    """A small proof of the claims from these facts, with no store."""
    checker = KernelChecker(means.variant, facts)
    settings = Settings(no_loops=not means.variant.loops, memory=means.memory)
    mender = Mender(checker, settings, None, lambda _: None, means.guide)
    return Chooser(checker, mender, claims, means).rows()
