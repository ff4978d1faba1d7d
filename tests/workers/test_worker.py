"""A worker keeps to its limits inside the kernel's calls, and loses no fact when it stops."""

import gc
import weakref

import pytest
from kernel_helpers import ring, until
from storage_helpers import snapshot

from sprouts import _kernel
from sprouts.errors import SproutsError
from sprouts.games.solver import new_solver
from sprouts.limits import Limits
from sprouts.rules import Variant
from sprouts.storage import Store
from sprouts.workers.engines.normal import NormalEngine, NormalPlay
from sprouts.workers.protocol import WINNER, Assignment, Task
from sprouts.workers.worker import Worker

MEMORY = 64 << 20
# One region with over a million moves.
CROWDED = _kernel.canonical("2.22.222.2222.1.12.122.1222.12222.11.112.1122.11222.112222.111")
SMALL = Task(("0*4", WINNER), goal=True)
PLAY = NormalPlay(Variant.named("standard"), 200)


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "store")


class StopsAtFirstPoll(Limits):
    """As if another thread had called `stop` while the kernel was listing moves."""

    def __call__(self):
        self.worker.stop()


@pytest.mark.parametrize("limits", [Limits(seconds=1e-9), StopsAtFirstPoll()])
def test_a_stop_ends_a_long_split_and_what_was_proved_is_stored(store, limits):
    limits.worker = worker = Worker(PLAY.engine(1 << 32, 1, 0), store, MEMORY, limits=limits)
    look = [Task((CROWDED, 0), split=True)]
    report = worker.work(Assignment(60, tasks=[SMALL], look=look, flush=True))
    solved, cut_short = report.findings
    assert solved.answer["winner"] == "first"
    assert cut_short.split is None
    assert store.rows() == report.facts > 0


@pytest.mark.parametrize("ending", ["finish", "another assignment"])
def test_a_pursuit_ends_with_the_next_assignment_and_no_fact_is_lost(store, ending):
    solver = new_solver("standard", MEMORY, 2)
    worker = Worker(NormalEngine(PLAY, solver), store, MEMORY)
    solver.take_turns(100)
    worker.work(Assignment(0.2, tasks=[Task(("0*57", WINNER), goal=True)], pursue=True))
    solver.advance(50_000)
    assert solver.pursuing
    last = worker.finish() if ending == "finish" else worker.work(Assignment(0, flush=True))
    assert not solver.pursuing
    assert "idle" not in last.times
    assert store.rows() == solver.counts().proved > 0


def test_a_pursuit_that_fails_after_the_last_report_is_heard_and_loses_no_fact(store):
    solver = _kernel.Solver(True, 0, 2)
    worker = Worker(NormalEngine(PLAY, solver), store, MEMORY)
    worker.work(Assignment(60, tasks=[SMALL]))
    solver.pursue(ring(300), 0, 0)
    until(lambda: not solver.pursuing)
    with pytest.raises(SproutsError, match="raise --memory"):
        worker.finish()
    assert store.rows() == solver.counts().proved > 0


def test_moves_that_do_not_fit_are_refused_in_the_name_of_the_limit(store):
    worker = Worker(PLAY.engine(MEMORY, 1, 0), store, MEMORY, memory=MEMORY)
    with pytest.raises(SproutsError, match="raise --memory"):
        worker.work(Assignment(60, tasks=[SMALL], look=[Task((CROWDED, 0), split=True)]))
    assert worker.finish().facts == store.rows() > 0


def test_a_worker_reads_a_read_only_store_and_writes_nothing(store):
    first = Worker(PLAY.engine(MEMORY, 1, 0), store, MEMORY)
    alone = first.work(Assignment(60, tasks=[SMALL], flush=True))
    store.files.writable = False
    before = snapshot(store.location)
    worker = Worker(PLAY.engine(MEMORY, 1, 0), store, 0, run="run")
    assert worker.work(Assignment(60, tasks=[SMALL])).expansions < alone.expansions
    larger = Assignment(60, tasks=[Task(("0*6", WINNER), goal=True)], flush=True, save_hints=True)
    assert worker.work(larger).findings[0].answer["winner"] == "second"
    assert snapshot(store.location) == before


def test_a_worker_that_is_still_loading_frees_its_solver_without_the_collector(store):
    engine = PLAY.engine(MEMORY, 1, 0)
    worker, alive = Worker(engine, store, MEMORY), weakref.ref(engine)
    gc.disable()
    try:
        assert worker.finish().loading
        del worker, engine
        assert alive() is None
    finally:
        gc.enable()
