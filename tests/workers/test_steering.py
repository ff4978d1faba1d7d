"""Steering changes the order of a search, and never a value."""

import gc
import json
import random
import weakref

import pytest

from sprouts import _kernel, solve, verify_store
from sprouts.games.solver import new_solver
from sprouts.rules import Variant
from sprouts.workers.engines import steering
from sprouts.workers.engines.normal import NormalPlay
from sprouts.workers.engines.steering import Steering, twins

MEMORY = 64 << 20


class Watched:
    """A real solver that lists the couples it is asked to search."""

    def __init__(self, rules="standard", memory=MEMORY, threads=1):
        self.solver, self.asked = new_solver(rules, memory, threads), []

    def __getattr__(self, name):
        return getattr(self.solver, name)

    def search(self, position, heap, *budget):
        self.asked.append((position, heap))
        return self.solver.search(position, heap, *budget)


@pytest.fixture
def eager(monkeypatch):
    """Steer from the start, so that small positions take the paths of large ones."""
    sizes = {"_GLANCE": 30, "_PROBE": 100, "_STUBBORN": 200, "_TURN": 5000, "_CALL": 5}
    for name, size in {**sizes, "_LEAST_CLIMBED": 7}.items():
        monkeypatch.setattr(steering, name, size)


def is_lost(searcher, position, heap=0, seconds=0.05):
    for _ in range(200_000):
        found = searcher.search(position, heap, seconds)
        if not (found.to_lose and found.to_win):
            return not found.to_lose
    raise AssertionError(f"the search of {position} does not end")


def test_a_twin_has_six_fewer_spots_in_one_region():
    assert twins("0*7.A|0*30.A.BC|0*6.BC") == ["0*7.A|0*24.A.BC|0*6.BC", "0*1.A|0*30.A.BC|0*6.BC"]
    assert twins("0*10.A|0*11.A", least=11) == ["0*10.A|0*5.A"]
    assert twins("0.12") == []


@pytest.mark.parametrize(("rules", "threads"), [("standard", 1), ("standard", 2), ("no-loop", 1)])
def test_steered_couples_agree_with_the_plain_search(eager, rules, threads):
    chance, loops = random.Random(1), rules == "standard"
    plain, watched = new_solver(rules, MEMORY), Watched(rules, threads=threads)
    steered, couples, verdicts = Steering(watched, loops, threads, seed=0), set(), set()
    for _ in range(25):
        position = f"0*{chance.randint(6, 11 if loops else 7)}"
        for _ in range(chance.randint(0, 3)):
            position = chance.choice(_kernel.children(position, loops))
        for heap in (0, 1):
            lost = is_lost(steered, position, heap)
            assert lost == is_lost(plain, position, heap), (position, heap)
            couples.add((position, heap))
            verdicts.add(lost)
    assert verdicts == {True, False}
    assert len(set(watched.asked) - couples) > len(couples)


def test_a_start_is_reached_by_way_of_its_twins(eager):
    watched = Watched()
    steered = Steering(watched, periodic=True, seed=0)
    while ("0*15", 0) not in watched.asked:
        steered.search("0*57", 0, 0.01)
    firsts = [watched.asked.index((f"0*{spots}", 0)) for spots in (57, 3, 9, 15)]
    assert firsts == sorted(firsts)


def test_the_shortest_slices_still_reach_the_end(eager):
    assert is_lost(Steering(Watched(), periodic=True, seed=0), "0*12", seconds=1e-9)


def test_a_tree_that_overflows_is_begun_again(eager, monkeypatch):
    steered = Steering(Watched(), periodic=True, seed=0)
    while len(steered._tree.moves) < 10:
        steered.search("0*57", 0, 0.01)
    with monkeypatch.context() as patched:
        patched.setattr(steering, "_MOST_NODES", 9)
        steered.search("0*57", 0, 1e-9)
    assert not steered._tree.moves
    assert is_lost(steered, "0*8")


def test_a_sum_has_no_twins_until_one_land_is_left(eager):
    watched = Watched()
    steered = Steering(watched, periodic=True, seed=0)
    while len(watched.asked) < 5:
        steered.search("0*50+0*57", 0, 0.01)
    assert set(watched.asked) == {("0*50+0*57", 0)}
    watched.add_lands(["0*50"], b"\0", b"\0")
    watched.asked.clear()
    while len(watched.asked) < 100:
        steered.search("0*50+0*57", 0, 0.01)
    assert ("0*3", 0) in watched.asked


def test_a_stop_ends_the_slice(eager):
    engine = NormalPlay(Variant(), 200, steer=True).engine(MEMORY, 1, 0)
    engine.stop()
    assert not engine.search(("0*57", 0), 1e9).settled


def test_an_unfinished_turn_does_not_keep_the_solver_alive(eager):
    watched = Watched()
    steered, alive = Steering(watched, periodic=True, seed=0), weakref.ref(watched)
    steered.search("0*57", 0, 0.01)
    gc.disable()
    try:
        del watched, steered
        assert alive() is None
    finally:
        gc.enable()


@pytest.mark.slow
def test_solve_steers_when_asked_and_stores_a_whole_proof(eager, monkeypatch, tmp_path):
    steered, search = set(), Steering.search
    monkeypatch.setattr(
        Steering, "search", lambda s, p, *more: steered.add(p) or search(s, p, *more)
    )
    assert solve(8, workers=0, store=tmp_path / "plain")[0].winner == "second"
    assert not steered
    [result] = solve(11, steer=True, nimber=True, workers=0, store=tmp_path / "steered")
    assert (result.winner, result.nimber, steered) == ("first", 1, {"0*11"})
    assert verify_store(tmp_path / "steered", independent=True, workers=0).passed


@pytest.mark.ray
@pytest.mark.parametrize("threads", [1, 4])
def test_steered_workers_on_ray_store_a_whole_proof(cli, tmp_path, threads):
    store = tmp_path / "steered"
    done = cli(
        "solve", 27, "--steer", "--workers", 2, "--threads", threads, "--store", store, "--json"
    )
    assert json.loads(done.stdout)["winner"] == "first"
    assert verify_store(store, independent=True, workers=0).passed


@pytest.mark.slow
def test_misere_play_ignores_it():
    assert solve(5, steer=True, misere=True, workers=0)[0].winner == "first"
