"""The guide orders the search and can never change a value."""

import random
import shutil

import numpy as np
import pytest

import sprouts
from sprouts import _kernel, _training
from sprouts.api.training import _sample
from sprouts.games.solver import LONG_RUN, long_run_guide, new_solver, shipped_guide
from sprouts.rules import Variant
from sprouts.storage import Store
from sprouts.workers.engines import guide as guides
from sprouts.workers.engines import normal
from sprouts.workers.engines.guide import trained_guide

SHIPPED = shipped_guide("standard")
BRIEFLY = {"facts": 1000, "epochs": 1}


def winner(spots):
    # Applegate, Jacobson and Sleator (1991); Lemoine and Viennot (2010).
    return "first" if spots % 6 in {3, 4, 5} else "second"


def children_to_solve(spots, guide):
    solver = _kernel.Solver(True, 256 << 20, guide=guide)
    assert (solver.search(f"0*{spots}").to_win == 0) == (winner(spots) == "first")
    return solver.counts().children


def store_of_starts(folder, largest):
    """From a search that no guide or clock has a say in."""
    solver = new_solver("standard", 256 << 20, guided=False)
    engine = normal.NormalEngine(normal.NormalPlay(Variant(), 3 * largest), solver)
    store = Store(folder)
    goals = [(_kernel.canonical(f"0*{spots}"), normal.WINNER) for spots in range(1, largest + 1)]
    for goal in goals:
        while not engine.search(goal, float("inf")).settled:
            pass
    store.write_facts([engine.answer(goal) for goal in goals])
    facts = engine.take_facts().drop_columns("key")
    store.write_facts(facts.to_pylist())
    return store


@pytest.fixture(scope="module")
def solved(tmp_path_factory):
    store_of_starts(folder := tmp_path_factory.mktemp("solved") / "store", 10)
    return folder


@pytest.fixture
def store(solved, tmp_path):
    """A copy of it, as this test's default store."""
    return Store(shutil.copytree(solved, tmp_path / "sprouts-store"))


@pytest.fixture
def guides_used(monkeypatch):
    """The weights that workers in this process switch to."""
    used = []

    class Watched(_kernel.Solver):
        def use_guide(self, guide):
            super().use_guide(guide)
            used.append(guide)

    monkeypatch.setattr(normal, "new_solver", lambda _, *rest: Watched(True, *rest, SHIPPED))
    return used


@pytest.mark.parametrize("seed", range(3))
def test_random_bytes_for_weights_still_give_right_answers(seed):
    heading = SHIPPED[: SHIPPED.index(b"\n") + 1]
    noise = heading + random.Random(seed).randbytes(len(SHIPPED) - len(heading))
    assert all(children_to_solve(spots, noise) for spots in range(2, 9))


@pytest.mark.parametrize("value", [0, 1e30, -1e30, np.inf, np.nan])
def test_extreme_weights_still_give_right_answers(value):
    heading = SHIPPED[: SHIPPED.index(b"\n") + 1]
    weights = heading + np.full((len(SHIPPED) - len(heading)) // 4, value, np.float32).tobytes()
    assert all(children_to_solve(spots, weights) for spots in range(2, 8))


def test_weights_of_another_size_are_refused():
    with pytest.raises(ValueError, match="not guide weights"):
        _kernel.Solver(True, 0, guide=SHIPPED[:-1])


def test_the_shipped_guide_saves_children():
    assert children_to_solve(18, SHIPPED) < children_to_solve(18, b"")


def test_the_guides_of_a_rule_set_stay_under_two_megabytes():
    for rules in "standard", "no-loop":
        assert sum(map(len, {shipped_guide(rules), long_run_guide(rules)})) < 2_000_000


def test_a_planned_guide_takes_over_once_enough_facts_are_held():
    def opinion(solver):
        solver.options("0*2", 0)
        return solver.chance("0*30", 0)

    later = long_run_guide("standard")
    first, second = (opinion(_kernel.Solver(True, 32 << 20, guide=g)) for g in (SHIPPED, later))
    planned, cancelled = (_kernel.Solver(True, 32 << 20, guide=SHIPPED) for _ in range(2))
    for solver in planned, cancelled:
        solver.plan_guide(later, 100)
    cancelled.use_guide(SHIPPED)
    assert opinion(planned) == first != second
    for solver in planned, cancelled:
        assert solver.search("0*12").to_lose == 0
    assert (opinion(planned), opinion(cancelled)) == (second, first)


@pytest.mark.parametrize("rules", ["standard", "no-loop"])
def test_a_new_solver_changes_to_the_long_run_guide(rules):
    solver, rows = new_solver(rules, 64 << 20), LONG_RUN + 1000
    later = new_solver(rules, 64 << 20, guide=long_run_guide(rules)).chance("0*30", 0)
    assert solver.chance("0*30", 0) != later
    solver.add_keys(random.Random(0).randbytes(16 * rows), bytes(rows), bytes(rows))
    solver.search("0*2")
    assert solver.chance("0*30", 0) == later


def test_a_store_with_many_facts_starts_with_the_long_run_guide(store, guides_used, monkeypatch):
    sprouts.solve(11, workers=0)
    assert guides_used == []
    monkeypatch.setattr(guides, "LONG_RUN", store.rows("standard"))
    assert sprouts.solve(12, workers=0)[0].winner == winner(12)
    assert guides_used == [long_run_guide("standard")]


def test_a_guide_grows_only_when_it_learns_exact_counts():
    def size_after(land):
        teacher = _training.Teacher(True, SHIPPED, 0)
        teacher.add_fact(land, 5, 0, True, 1)
        trainer = _training.Trainer(teacher, SHIPPED, 50_000, 0)
        assert trainer.advance(1000) == 1
        return len(trainer.weights())

    assert size_after("0*8") == len(SHIPPED) < size_after("0*9")


def test_the_teacher_finds_detours_only_around_a_weighty_answer():
    def detours(weight):
        teacher = _training.Teacher(True, SHIPPED, 0)
        teacher.add_fact("0*5.AB|0*5.AB", 0, 0, True, weight)
        teacher.add_detours("0*11", 0, won=True)
        return len(teacher) - 1

    assert 0 == detours(1) < detours(100)


def test_the_teacher_adds_the_children_that_the_guide_gets_wrong():
    def mistakes(nimber):
        teacher = _training.Teacher(True, SHIPPED, 0)
        for spots in 11, 17, 23:
            teacher.add_mistakes(f"0*{spots}", nimber)
        return len(teacher)

    # These starts are won, so they do have children of nimber 0, and the guide knows it.
    assert mistakes(0) > mistakes(6)


def test_the_teacher_takes_single_lands_once_and_adds_their_rivals():
    teacher = _training.Teacher(True, SHIPPED, 0)
    with pytest.raises(ValueError, match="nothing to learn"):
        _training.Trainer(teacher, b"", 1, 0)
    for land in ("!", "0*2+0*3"):
        with pytest.raises(ValueError, match="not a single land"):
            teacher.add_fact(land, 0, 0, False, 1)
    for _ in range(2):
        teacher.add_fact("0*6", 0, 0, True, 1)
    assert len(teacher) == 1
    teacher.add_rivals("0*6", 0, 10)
    assert len(teacher) > 10


def test_training_afresh_learns_and_the_kernel_reads_what_it_wrote(tmp_path):
    store = store_of_starts(tmp_path / "sprouts-store", 16)
    trained = sprouts.train_guide(tmp_path / "guide.bin", afresh=True, epochs=25, facts=20_000)
    nimbers = [nimber for nimber, _ in _sample(store, "standard", 20_000, 0).values()]
    commonest = np.bincount(nimbers).max() / len(nimbers)
    assert trained.accuracy > commonest + 0.1
    assert 0 < trained.rows < trained.facts < trained.examples
    assert children_to_solve(9, (tmp_path / "guide.bin").read_bytes())
    assert store.read_guide("standard") is None


def test_one_seed_gives_the_same_weights_every_time(store, tmp_path):
    def weights(seed):
        sprouts.train_guide(tmp_path / "guide.bin", seed=seed, **BRIEFLY)
        return (tmp_path / "guide.bin").read_bytes()

    assert weights(1) == weights(1) != weights(2)


def test_a_guide_trained_into_the_store_orders_its_later_runs(store, guides_used):
    sprouts.train_guide(**BRIEFLY)
    own = trained_guide(store, "standard")
    assert own not in {None, SHIPPED}
    assert trained_guide(store, "no-loop") is None
    assert sprouts.solve(11, workers=0)[0].winner == winner(11)
    assert guides_used == [own]


@pytest.mark.parametrize("fault", ["damaged", "from another release"])
def test_an_unusable_guide_in_the_store_is_ignored(fault, tmp_path, guides_used, caplog):
    store = Store(tmp_path / "sprouts-store")
    if fault == "damaged":
        store.write_guide("standard", SHIPPED)
        file = tmp_path / "sprouts-store" / "guides" / "standard"
        file.write_bytes(file.read_bytes()[:-4] + b"junk")
    else:
        store.write_guide("standard", b"sprouts-guide 1\n" + SHIPPED[16:])
    assert sprouts.solve(9, workers=0)[0].winner == winner(9)
    assert guides_used == []
    assert fault in caplog.text


def test_training_replaces_a_foreign_guide_and_copes_with_odd_targets(store):
    store.write_guide("standard", b"no weights")
    for position in ("!", "0*5+0*4", "0*3+0*3"):
        sprouts.solve(position, workers=0)
    sprouts.train_guide(**BRIEFLY)
    assert trained_guide(store, "standard") is not None


def test_a_store_with_no_solved_target_can_be_trained_on(solved, tmp_path):
    store = Store(tmp_path / "sprouts-store")
    for table in Store(solved).scan("standard"):
        store.write_facts([row for row in table.to_pylist() if row["effort"] is not None])
    assert sprouts.train_guide(**BRIEFLY).rows >= 100


def test_a_sample_of_a_large_store_keeps_its_small_lands(tmp_path):
    store = store_of_starts(tmp_path / "sprouts-store", 14)
    everything, sample = (_sample(store, "standard", most, 0) for most in (10**6, 1000))
    assert len(everything) > 2000
    assert 800 < len(sample) <= 1000
    assert all(everything[land][0] == nimber for land, (nimber, _) in sample.items())
    assert everything["0*14"][1] > 0  # Its answer has no effort, and must not hide the fact's.
    usual = np.median([*map(_kernel.lives, everything)])
    assert np.mean([_kernel.lives(land) <= usual for land in sample]) > 0.33


def test_training_on_a_nearly_empty_store_says_what_to_do(cli):
    sprouts.solve(3, workers=0)
    done = cli("train", "--output", "guide.bin")
    assert done.returncode == 2
    assert "Solve some starts first" in done.stderr
