"""Search for the answers to some goals: drive the workers, and save their work now and then."""

import logging
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from sprouts import _kernel
from sprouts.configs.settings import Settings
from sprouts.errors import InputError, SproutsError
from sprouts.limits import StoppedError
from sprouts.pipeline.driver import Driver
from sprouts.pipeline.journal import Journal
from sprouts.pipeline.outlook.watcher import Watcher
from sprouts.pipeline.pool import WorkerPool
from sprouts.pipeline.relay import Relay
from sprouts.pipeline.run import Run
from sprouts.pipeline.scheduler import Scheduler
from sprouts.storage import StoreError, StoreFullError
from sprouts.workers.actor import Recipe
from sprouts.workers.engines.misere import MiserePlay
from sprouts.workers.engines.normal import NormalPlay
from sprouts.workers.protocol import NIMBER, WINNER, Answer, Game, Key

_OUTAGE = 600.0  # Seconds for which the store may refuse writes before the run fails.
# Seconds for a live worker to store its facts: as a rule; after a signal, which Slurm, Kubernetes
# and `submit` follow with SIGKILL in 30; and after a failure or a third Ctrl-C.
_PATIENCE, _AFTER_SIGNAL, _AFTER_FAILURE = 120.0, 25.0, 2.0

log = logging.getLogger(__name__)


class Solved(NamedTuple):
    """What is proved about a position in the run's kind of play. None where nothing is."""

    winner: str | None
    nimber: int | None
    winning_move: str | None
    seconds: float


def goals_for(settings: Settings, positions: Iterable[str]) -> list[Key]:
    """The questions that the settings ask of these positions, smallest position first."""
    if settings.misere and settings.nimber:
        raise InputError("misère play has no nimbers. Leave out --nimber or --misere.")
    kind = NIMBER if settings.nimber else WINNER
    return [(position, kind) for position in sorted(dict.fromkeys(positions), key=_kernel.lives)]


def solve_goals(run: Run, goals: Sequence[Key]) -> dict[str, Solved]:
    """Search for what `goals_for` gave. Sets `run.stopped` if some are left open."""
    variant = run.settings.variant
    lives, steer = _kernel.lives(goals[-1][0]), run.settings.steer
    play = MiserePlay(variant, lives) if variant.misere else NormalPlay(variant, lives, steer)
    found = Search(run, play, goals).complete()
    solved = {}
    for goal in goals:
        answer = found.answers.get(goal, {})
        winner, move = (answer.get(variant.column(name)) for name in ("winner", "winning_move"))
        nimber = None if variant.misere else answer.get("nimber")
        solved[goal[0]] = Solved(winner, nimber, move, found.seconds[goal])
    run.searched |= solved
    return solved


class Search:
    """One search within a run. The goals should come easiest first."""

    def __init__(self, run: Run, game: Game, goals: Sequence[Key]) -> None:
        self._run, self._game, self._goals = run, game, goals
        self._outage: float | None = None  # Since when the store has refused writes.
        began = time.perf_counter()
        self.answers: dict[Key, Answer] = game.known(run.store, goals)
        self.seconds = dict.fromkeys(goals, (time.perf_counter() - began) / len(goals))
        run.record |= {"total": len(goals), "solved": len(self.answers), "activity": None}

    def complete(self) -> "Search":
        """Answer the goals that the store does not, or else set `run.stopped`."""
        try:
            if len(self.answers) < len(self._goals):
                self._run.enter()
                self._journal = Journal(self._run.record)
                self._search()
        except StoreFullError as error:
            self._run.stop_for(error)
        return self

    def _search(self) -> None:
        run = self._run
        settings, budget, name = run.settings, run.budget, run.record["id"]
        goals = [goal for goal in self._goals if goal not in self.answers]
        normal = isinstance(self._game, NormalPlay)
        scheduler = Scheduler(
            goals, budget.tree_nodes, together=normal, steered=normal and settings.steer
        )
        if saved := run.store.read_blob(name, "tree"):
            scheduler.restore(saved)
        crew = settings.workers, settings.threads or 1, settings.seed
        recipe = Recipe(self._game, run.store.location, name, budget.worker, *crew)
        pool = WorkerPool(recipe, run)
        relay = Relay(pool.publish, budget.relay, keep=max(2 * settings.checkpoint, 30))
        driver = Driver(scheduler, relay, pool)
        try:
            with suppress(StoppedError):  # A limit ended a long call of the worker in this process.
                self._loop(driver, pool)
        except BaseException:
            with suppress(SproutsError):
                self._finish(driver, pool, _AFTER_FAILURE)
            raise
        self._finish(driver, pool, _AFTER_SIGNAL if run.limits.signalled else _PATIENCE)
        if not scheduler.done:
            run.stopped = run.limits.reason()

    def _loop(self, driver: Driver, pool: WorkerPool) -> None:
        run, interval = self._run, self._run.settings.checkpoint
        saved = time.monotonic()
        watcher = Watcher(run.record, run.store, isinstance(self._game, NormalPlay | MiserePlay))
        with run.store.upkeep(run.budget.merge, 2 * interval) as upkeep:
            while not (driver.scheduler.done or run.limits.reason()):
                driver.step()
                now = time.monotonic()
                # Ask early: each worker first finishes the two assignments that it holds.
                if now - saved >= max(interval - 3 * driver.slice, interval / 2):
                    saved = now
                    driver.flush()
                    with self._tolerating_outage():
                        self._save(driver)
                if run.due:
                    upkeep.poll()
                    self._journal.observe(driver, pool, len(self.answers))
                    watcher.observe(driver.scheduler.tree, pool)
                    run.show()

    @contextmanager
    def _tolerating_outage(self) -> Iterator[None]:
        """A shared store that is away for some minutes should not end a run of weeks."""
        try:
            yield
            self._outage = None
        except StoreError as error:
            first = self._outage is None
            self._outage = self._outage or time.monotonic()
            if isinstance(error, StoreFullError) or time.monotonic() > self._outage + _OUTAGE:
                raise
            if first:
                log.warning("warning: %s\nThe run carries on and tries again.", error)

    def _finish(self, driver: Driver, pool: WorkerPool, patience: float) -> None:
        self._journal.observe(driver, pool, len(self.answers))
        self.seconds |= driver.seconds
        try:
            pool.stop()
            if self._run.limits.signalled:  # SIGKILL may come before the workers are done.
                with suppress(StoreError):
                    self._save(driver)
            with _kernel.Watch(lambda: None):  # No limit may cut the saving short.
                for report in pool.close(patience, early=not driver.scheduler.done):
                    driver.totals.add(report)
        finally:
            self._save(driver)
            self._journal.observe(driver, pool, len(self.answers))

    def _save(self, driver: Driver) -> None:
        """The driver stores the answers itself, so that none is lost with a worker."""
        fresh = driver.scheduler.answers
        if rows := [row for row in fresh.values() if row]:
            self._run.store.write_facts(rows)
        self.answers |= fresh
        fresh.clear()
        if not driver.scheduler.done:
            self._run.store.write_blob(self._run.record["id"], "tree", driver.scheduler.tree.save())
