"""A search that goes on between calls."""

import numpy as np
import pytest
from kernel_helpers import ring, until

from sprouts import _kernel
from sprouts.games.solver import long_run_guide, new_solver
from sprouts.proof.facts import proved_lands

MEMORY = 64 << 20
HARD = "0*57"


def in_turns(children=100_000):
    solver = new_solver("standard", MEMORY, 4)
    solver.take_turns(100)
    solver.pursue(HARD, 0, 0)
    solver.advance(children)
    return solver


@pytest.mark.parametrize("threads", [1, 3])
def test_winners_and_facts_are_right_while_the_caller_uses_the_solver(threads):
    solver, other = new_solver("standard", MEMORY, threads), new_solver("standard", MEMORY)
    taken = []
    for spots in range(9, 21):
        while (found := solver.pursue(f"0*{spots}", 0, 0.002)).to_lose and found.to_win:
            taken.append(solver.take_facts())
            other.search(f"0*{spots}", children=2000)
            solver.add_hints(other.take_hints(4) + other.take_marks(1), trusted=True)
            solver.estimate(f"0*{spots - 1}.2")
            assert solver.options(f"0*{spots}")
        assert (found.to_lose == 0) == (spots % 6 < 3)
    solver.rest()
    taken.append(solver.take_facts())
    assert sum(map(len, taken)) == solver.counts().proved
    for facts in taken:
        proved = proved_lands(facts)
        for land, nimber in list(zip(proved.lands, facts.nimbers, strict=True))[::20]:
            assert other.search(land, nimber).to_lose == 0


def test_threads_go_on_after_the_call_and_stop_when_nobody_asks():
    solver = new_solver("standard", MEMORY, 2)
    solver.pursue(HARD, 0, 0)
    until(lambda: not solver.pursuing)
    solver.rest()
    assert solver.counts().children > 100_000


def test_threads_in_turns_generate_what_they_are_allowed():
    solver = in_turns(children=0)
    assert solver.counts().children == 0
    for _ in range(100):
        solver.advance(3000)
    assert 300_000 <= solver.counts().children < 305_000


def test_marks_follow_the_threads_while_they_search():
    solver = in_turns()
    before = set(np.frombuffer(solver.take_marks(0), "V32").tolist())
    solver.advance(100_000)
    after = set(np.frombuffer(solver.take_marks(0), "V32").tolist())
    assert solver.pursuing
    assert len(before & after) > 1 and after - before


def test_only_another_couple_starts_the_threads_again():
    solver = in_turns()
    before = solver.counts().children
    solver.pursue(HARD, 0, 0)
    assert solver.counts().children == before
    solver.pursue("0*9", 0, 0)
    solver.advance(10**9)
    assert solver.estimate("0*9").to_win == 0


@pytest.mark.parametrize(
    "end",
    [
        lambda solver: solver.rest(),
        lambda solver: solver.search("0*2"),
        lambda solver: solver.path(),
        lambda solver: solver.attach([]),
        lambda solver: solver.keep_pace(10**9),
        lambda solver: solver.use_guide(long_run_guide("standard")),
        lambda solver: (solver.stop(), solver.advance(10**12)),
    ],
)
def test_what_the_threads_cannot_run_beside_ends_them(end):
    solver = in_turns()
    assert solver.pursuing
    end(solver)
    until(lambda: not solver.pursuing)
    before = solver.counts().children
    solver.advance(100_000)
    assert solver.counts().children == before


def test_an_error_in_a_thread_waits_for_a_call_that_can_report_it():
    solver = _kernel.Solver(True, 0, 2)
    solver.pursue(ring(300), 0, 0)
    until(lambda: not solver.pursuing)
    solver.forget_estimates()
    with pytest.raises(_kernel.MemoryLimitError):
        solver.rest()
    assert solver.search("0*2").to_lose == 0


@pytest.mark.parametrize(("seconds", "life"), [(0.003, 96), (0.1, 3)])
def test_another_workers_marks_outlast_many_assignments_if_those_are_brief(seconds, life):
    def place_after(assignments):
        solver = in_turns()
        solver.take_marks(1, seconds)
        solver.add_hints(in_turns().take_marks(2), trusted=True)
        for _ in range(assignments):
            solver.take_marks(1, seconds)
        solver.advance(100_000)
        return solver.take_facts().keys

    assert place_after(0) == place_after(life - 1) != place_after(life)


def test_a_bad_position_is_refused_and_the_solver_still_works():
    solver = in_turns()
    with pytest.raises(_kernel.NotationError):
        solver.pursue("0*?", 0, 0)
    assert solver.search("0*3").to_win == 0
