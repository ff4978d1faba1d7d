"""Choose, from a store's nimbers, few rows that prove some claims."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import NamedTuple

from sprouts import _kernel, _proof
from sprouts.errors import SproutsError
from sprouts.games.notation import typed
from sprouts.games.solver import shipped_guide
from sprouts.machine import cores
from sprouts.pipeline.run import Run
from sprouts.proof.checkers import Columns, Poll, Statement, guarded
from sprouts.proof.draft import Draft
from sprouts.proof.facts import FactWriter
from sprouts.proof.kernel_checkers import KernelChecker
from sprouts.proof.loading import load_rows
from sprouts.proof.mending import Mender
from sprouts.rules import Variant
from sprouts.workers.engines.guide import store_guide

Fact = tuple[str, int]  # A canonical land and its nimber.

_MOST_TUNED = 100_000  # Rows. Tuning takes several times as long as the descent, to save a tenth.
MOST_TUNINGS = 2  # Sittings too short for it must still come to an end.
_ROUNDS, _PASSES = 6, 12


class Row(NamedTuple):
    land: str
    nimber: int
    burden: float  # 1, plus its share of the burden of each row that it needs.


class Means(NamedTuple):
    """What choosing rows may use."""

    variant: Variant
    guide: bytes
    threads: int
    memory: int  # Bytes, beside the stored facts.
    seed: int


def means_of(run: Run) -> Means:
    settings = run.settings
    workers = cores() if settings.workers is None else max(settings.workers, 1)
    threads = min(workers * (settings.threads or 1), cores())
    guide = store_guide(run.store, settings.rules) or shipped_guide(settings.rules)
    return Means(settings.variant, guide, threads, run.budget.total // 5, settings.seed)


def asked(claims: Sequence[Statement]) -> list[tuple[str, bool]]:
    """The claims as the kernel takes them."""
    return [(claim.position, claim.nimber is None) for claim in claims]


class Chooser:
    """Chooses among a checker's rows. Raises `RuntimeError` if the kernel cannot."""

    def __init__(
        self,
        checker: KernelChecker,
        mender: Mender,
        claims: Sequence[Statement],
        means: Means,
        poll: Poll = lambda _: None,
    ) -> None:
        self._rows, self._mender, self._claims = checker.rows, mender, claims
        self._means, self._poll = means, poll
        for position, nimber, _, winning_move in claims:
            if nimber is None and winning_move:
                mender.support_claim(winning_move, 0)
            mender.support_claim(position, nimber)

    def rows(self, *, hasty: bool = False) -> list[Row]:
        """By rising lives. With `hasty`, the first proof only loses the rows that are spare.

        A proof that is too large to tune comes as it is, with the descent's rougher burdens.
        """
        draft = Draft()
        descent = self.descend(draft)
        weighed = list(zip(descent.done(), descent.burdens(), strict=True))
        del descent  # Tuning needs the memory of its caches.
        if len(weighed) <= _MOST_TUNED:
            with suppress(_kernel.MemoryLimitError):
                return self.tune(draft, hasty=hasty)
        return [Row(*fact, burden) for fact, burden in reversed(weighed)]

    def descend(self, draft: Draft) -> _proof.Descent:
        """Complete the draft's proof, or begin one."""
        descent = self._descent(draft)
        with draft.following(lambda: {"open": descent.open(), "done": descent.done()[::-1]}):
            while lives := descent.lives():
                self._poll(f"choosing rows: {len(descent):,} so far, down to {lives} lives")
                descent.advance(self._mender.support_row)
                draft.save_if_due()
        return descent

    def _descent(self, draft: Draft) -> _proof.Descent:
        means = self._means
        new = partial(_proof.Descent, self._rows, means.guide, means.threads, means.memory)
        if saved := draft.state:
            # With other facts loaded, the last sitting may have chosen some that this one lacks.
            self._mender.add_untrusted(saved["open"] + saved["done"])
            if (descent := new()).resume(saved["open"], saved["done"][::-1]):
                return descent
        draft.state = {}
        if not (descent := new()).begin(asked(self._claims)):
            raise RuntimeError("the facts do not support the claims")
        return descent

    def tune(self, draft: Draft, *, hasty: bool = False) -> list[Row]:
        """Make the draft's complete proof smaller with the other facts."""
        proof, means = draft.state["done"], self._means
        cover = _proof.Cover(self._rows, asked(self._claims), *means[1:])

        def tick(examined: int) -> None:
            self._poll(f"tuning {len(proof):,} rows: {examined:,} facts examined")

        if not cover.adopt(proof, False, tick):
            # Other facts can hide an answer by a bound, so the proof is taken by itself.
            own, hasty = _proof.Rows(means.variant.loops), True
            own.add([land for land, _ in proof], [nimber for _, nimber in proof], canonical=True)
            cover = _proof.Cover(own, asked(self._claims), *means[1:])
            if not cover.adopt(proof, False, tick):
                raise RuntimeError("the chosen rows do not prove the claims")
        with draft.following(lambda: {"done": [row[:2] for row in cover.chosen()[:-1]]}):
            if not hasty:
                # A large store has new rows to try in every round, so the proof bounds the work.
                patience = min(max(3 * len(proof), 10_000), _MOST_TUNED)
                with suppress(_kernel.MemoryLimitError):
                    cover.recover(_ROUNDS, patience, self._mender.support_row, tick)
            cover.exchange(0 if hasty else _PASSES, tick)
        return [Row(*row[:3]) for row in cover.chosen()[:-1]]


@contextmanager
def _from_store(run: Run, claims: Sequence[Statement]) -> Iterator[Chooser]:
    """Support that the store lacks is proved again, and stored if the store can be written."""
    store, settings, rules = run.store, run.settings, run.settings.rules
    lives = max(_kernel.lives(claim.position) for claim in claims)
    checker, means, poll = KernelChecker(settings.variant, tuple), means_of(run), guarded(run)
    # Each cache of shapes may take half of a watch's memory, and there are several.
    with FactWriter(store, rules) as writer, _kernel.Watch(run.poll, run.budget.total // 8):
        mender = Mender(checker, settings, writer if store.writable else None, poll, means.guide)
        load_rows(run, checker.rows, mender.solver, lives)
        try:
            yield Chooser(checker, mender, claims, means, poll)
        except RuntimeError as error:
            subject = typed(claims[0].position) if len(claims) == 1 else "these results"
            raise SproutsError(f"cannot prove {subject}: {error}.") from None


def choose_rows(run: Run, claims: Sequence[Statement], *, hasty: bool = False) -> list[Row]:
    """`Chooser.rows` from the run's store."""
    with _from_store(run, claims) as chooser:
        return chooser.rows(hasty=hasty)


def needs_bounds(run: Run, claims: Sequence[Statement], proof: Sequence[Fact]) -> bool:
    """Whether a complete proof, by rising lives, fails without bounds."""
    lands, nimbers = [land for land, _ in proof], [nimber for _, nimber in proof]
    rows = [Columns(lands, nimbers, canonical=True)]
    checker = KernelChecker(run.settings.variant, lambda: rows, bounds=False)
    run.poll(f"checking which format {len(proof):,} rows need")
    # Bounds are for stubborn lands, so the largest rows go first.
    return any(checker.claim_fault(claim.position, claim.nimber) for claim in claims) or any(
        checker.row_fault(*fact) for fact in reversed(proof)
    )


def complete(run: Run, claims: Sequence[Statement], draft: Draft) -> None:
    """Make `draft.state["done"]` a proof by rising lives, going on from what the draft holds."""

    def wants_tuning() -> bool:
        state = draft.state
        return len(state["done"]) <= _MOST_TUNED and state.get("tunings", 0) < MOST_TUNINGS

    if draft.state and not draft.state["open"] and not wants_tuning():
        return
    with _from_store(run, claims) as chooser:
        chooser.descend(draft)
        if wants_tuning():
            draft.state["tunings"] = draft.state.get("tunings", 0) + 1
            draft.save()
            with suppress(_kernel.MemoryLimitError):
                chooser.tune(draft)
    draft.state["tunings"] = MOST_TUNINGS
