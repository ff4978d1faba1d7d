"""Solvers that work side by side: busy marks, and facts that several threads take in."""

import random

import numpy as np
import pytest

from sprouts.games.solver import long_run_guide, new_solver
from sprouts.proof.facts import proved_lands

MEMORY = 32 << 20
MARK = np.dtype([("couple", "V24"), ("threads", "f4"), ("searcher", "u4")])


def begun(children=20_000, threads=1):
    solver = new_solver("standard", MEMORY, threads)
    solver.take_turns(100)
    solver.search("0*18", children=children)
    return solver


def goes_on(solver, children=30_000):
    solver.search("0*18", children=children)
    return solver.path()


def test_two_workers_in_one_place_part_and_then_prove_different_lands():
    def shared_facts(heard):
        pair = [begun(), begun()]
        marks = pair[0].take_marks(0) + pair[1].take_marks(1)
        proved = []
        for solver in pair:
            solver.take_facts()
            solver.add_hints(marks if heard else b"", trusted=True)
            goes_on(solver, 100_000)
            proved.append(set(proved_lands(solver.take_facts()).lands))
        return len(proved[0] & proved[1]) / len(proved[0])

    assert shared_facts(heard=False) == 1
    assert shared_facts(heard=True) < 0.9


def test_a_mark_counts_the_threads_inside():
    marks = np.frombuffer(begun(200_000, threads=4).take_marks(6), MARK)
    assert set(marks["searcher"]) == {7}
    assert (marks["threads"][0], marks["threads"].max()) == (0, 4)


@pytest.mark.parametrize("ending", ["silence", "newer marks"])
def test_busy_marks_end(ending):
    marks = begun().take_marks(0)
    kept, ended, idle = begun(), begun(), begun()
    idle.add_hints(marks[: MARK.itemsize], trusted=True)
    for solver in (kept, ended):
        solver.add_hints(marks, trusted=True)
    if ending == "silence":
        for _ in range(3):
            ended.take_marks(1)
    else:
        ended.add_hints(marks[: MARK.itemsize], trusted=True)
    assert goes_on(ended) == goes_on(idle) != goes_on(kept)


@pytest.mark.parametrize("spots", [11, 12])
def test_busy_marks_that_never_end_change_no_winner(spots):
    scout, solver = new_solver("standard", MEMORY), new_solver("standard", MEMORY)
    while (found := scout.search(f"0*{spots}", children=2000)).to_lose and found.to_win:
        solver.add_hints(scout.take_marks(0), trusted=True)
    assert (solver.search(f"0*{spots}").to_lose == 0) == (spots % 6 < 3)


def in_company(position, threads):
    """A solver that has heard of so many other threads on its target, and of none below it."""
    solver = new_solver("standard", MEMORY)
    mark = np.array([(solver.keys([position]) + bytes(8), threads, 2)], MARK)
    solver.add_hints(mark.tobytes(), trusted=True)
    return solver


def test_a_thread_in_a_large_crowd_spends_more_of_its_work_on_proving():
    def proved(company):
        solver = in_company("0*44", company)
        solver.search("0*44", children=300_000)
        return solver.counts().proved

    assert proved(1000) > 1.1 * proved(1)


@pytest.mark.parametrize("spots", range(6, 18))
def test_the_largest_crowd_changes_no_winner(spots):
    position = f"0*{spots}"
    assert (in_company(position, 65_000).search(position).to_lose == 0) == (spots % 6 < 3)


def test_threads_take_in_every_fact_and_find_a_contradiction():
    rows = 20_001
    keys, solver = random.Random(0).randbytes(16 * rows), new_solver("standard", MEMORY, threads=4)
    solver.add_keys(keys, bytes(rows), bytes(rows))
    assert solver.counts().held == rows
    with pytest.raises(RuntimeError, match="nimbers 0 and 1"):
        solver.add_keys(keys, bytes(rows - 1) + b"\1", bytes(rows))


def opinions(solver):
    """Hints that 20 spots is open and that 9 is won."""
    solver.take_hints(0)
    solver.search("0*9")
    solver.search("0*20", children=20_000)
    return solver.take_hints(0)


@pytest.mark.parametrize("cause", ["work", "guide"])
@pytest.mark.parametrize("forgetful", [(), (0,), (1,), (0, 1)])
def test_estimates_pass_only_between_workers_that_forgot_alike(cause, forgetful):
    sender, hearer = pair = [new_solver("standard", MEMORY) for _ in range(2)]
    for solver in (pair[index] for index in forgetful):
        if cause == "guide":
            solver.plan_guide(long_run_guide("standard"), 0)
        solver.keep_pace(10**9 if cause == "work" else 0)
    prior = hearer.estimate("0*20").to_lose
    hearer.add_hints(opinions(sender), trusted=True)
    assert (hearer.estimate("0*20").to_lose == prior) == (len(forgetful) == 1)
    assert hearer.estimate("0*9").to_win == 0


def test_a_late_worker_catches_up_with_the_others_and_reads_saved_hints():
    early, late, resumed = (new_solver("standard", MEMORY) for _ in range(3))
    for millions in range(0, 1001, 7):
        early.keep_pace(millions * 10**6)
    late.keep_pace(10**9)
    resumed.keep_pace(10**8)
    late.add_hints(opinions(early), trusted=True)
    resumed.add_hints(early.best_hints(100), trusted=False)
    assert len({solver.estimate("0*20").to_lose for solver in (early, late, resumed)}) == 1


def marked(solver):
    return {mark.tobytes() for mark in np.frombuffer(solver.take_marks(0), MARK)["couple"][1:]}


@pytest.mark.parametrize(("position", "stays"), [("0*18", True), ("!", True), ("0*25", False)])
def test_a_short_search_keeps_threads_in_their_places_unless_it_has_another_root(position, stays):
    solver = begun(60_000, threads=2)
    before = marked(solver)
    assert len(before) > 3
    solver.search(position, children=2)
    assert (before <= marked(solver)) == stays


def test_a_worker_of_any_number_makes_marks():
    for worker in (65_534, 65_535, 65_536, 1 << 24):
        assert np.frombuffer(begun().take_marks(worker), MARK)["searcher"].all()


def told(*slices):
    """The hints of a worker that searches 30 spots for so many children at a time."""
    solver = new_solver("standard", MEMORY)
    solver.take_hints(0)
    for children in slices:
        solver.search("0*30", children=children)
    return solver.take_hints(4)


def hearing(*reports, late=False):
    solver = new_solver("standard", MEMORY)
    if late:
        solver.take_marks(0)  # Outside a pursuit, so its assignments are long.
    for hints in reports:
        solver.add_hints(hints, trusted=True)
    return solver


def most_work(solver):
    return np.frombuffer(solver.best_hints(1), MARK)["threads"][0]


@pytest.mark.parametrize(("late", "times"), [(False, 3), (True, 1)])
def test_workers_add_up_their_work_only_if_they_hear_promptly(late, times):
    hints = told(20_000, 20_000, 20_000)
    one = most_work(hearing(hints))
    assert one >= 60_000
    assert most_work(hearing(hints, hints, hints, late=late)) == pytest.approx(times * one, rel=0.1)


def test_the_last_estimate_heard_stands_unless_it_missed_most_of_the_work():
    def to_lose(*reports):
        return hearing(*reports).estimate("0*30").to_lose

    much, nearly, little = told(60_000), told(40_000), told(4000)
    assert len({to_lose(much), to_lose(nearly), to_lose(little)}) == 3
    assert to_lose(much, nearly) == to_lose(nearly)
    assert to_lose(much, little) == to_lose(little, much) == to_lose(much)
