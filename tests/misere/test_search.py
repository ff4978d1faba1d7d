"""The native search, against published answers and a search that knows no trees."""

import csv
import itertools
import random
import threading
from array import array
from functools import cache
from pathlib import Path
from statistics import median

import pytest

from sprouts import _kernel, _misere, _training
from sprouts.games.solver import BUILT_SIZE, built_trees, new_misere_solver, shipped_guide
from sprouts.rules import Variant

REFERENCE = Path(__file__).parents[1] / "reference"
MEMORY = 200_000_000
BOTH = pytest.mark.parametrize("loops", [True, False], ids=["standard", "no-loop"])


def reference(name, loops):
    with (REFERENCE / name).open() as file:
        return [row for row in csv.DictReader(file) if (row["rules"] == "standard") == loops]


@cache
def plainly_won(position, loops):
    children = _kernel.children(position, loops)
    return not children or not all(plainly_won(child, loops) for child in sorted(children, key=len))


def won(solver, position):
    found = solver.search(position)
    assert (found.to_lose == 0) != (found.to_win == 0)
    return found.to_win == 0


def random_sum(chance, loops, lives):
    position = "+".join(f"0*{chance.randint(2, 4)}" for _ in range(chance.randint(1, 3)))
    while _kernel.lives(position) > lives and (children := _kernel.children(position, loops)):
        position = chance.choice(children)
    return position


def positions_of(facts):
    text = facts.text.decode()
    return [text[a:b] for a, b in itertools.pairwise(array("q", facts.offsets))]


@BOTH
@pytest.mark.parametrize("small", [0, 6, 11, _misere.SMALL])
def test_reference_positions_whatever_counts_as_small(loops, small):
    solver = _misere.Solver(loops, MEMORY, small=small)
    rows = reference("sprouts-positions.csv", loops)
    assert len(rows) == 230
    for row in rows:
        assert won(solver, row["position"]) == (row["misere_winner"] == "first"), row


@BOTH
def test_published_starts(loops):
    solver = _misere.Solver(loops, MEMORY)
    rows = reference("sprouts-starts.csv", loops)
    rows = [row for row in rows if row["play"] == "misere" and int(row["spots"]) <= 12]
    assert len(rows) >= 5
    for row in rows:
        assert won(solver, f"0*{row['spots']}") == (row["winner"] == "first"), row


@BOTH
def test_trees_never_change_the_winner_of_a_sum(loops):
    chance = random.Random(1)
    solver = _misere.Solver(loops, MEMORY)
    positions = [random_sum(chance, loops, 13) for _ in range(300)]
    winners = [won(solver, position) for position in positions]
    assert winners == [plainly_won(position, loops) for position in positions]
    assert 30 < sum(winners) < 280


@BOTH
def test_facts_are_true_canonical_and_keyed_alike_by_other_solvers(loops):
    solver = _misere.Solver(loops, MEMORY, small=12)
    won(solver, "0*8")
    facts = solver.take_facts()
    positions = positions_of(facts)
    assert len(positions) > 30 and any("+" in position for position in positions)
    assert [_kernel.canonical(position) for position in positions] == positions
    assert [_kernel.lives(position) for position in positions] == list(array("h", facts.lives))
    other = _misere.Solver(loops, MEMORY, small=8)
    assert not any(won(other, position) for position in positions)

    reader = _misere.Solver(loops, MEMORY, small=12)
    won(reader, "0*2+0.1a1a")  # Its trees get other numbers.
    reader.add_keys(facts.keys, facts.efforts)
    # A land now and then has a second key, under which not even its prover finds it.
    missed = [[p for p in positions if one.estimate(p).to_lose] for one in (solver, reader)]
    assert missed[0] == missed[1]
    assert len(missed[0]) <= len(positions) // 100


@pytest.mark.parametrize(
    ("memory", "threads", "seed"), [(100_000, 1, 0), (MEMORY, 3, 0), (MEMORY, 1, 7)]
)
def test_eviction_threads_and_seeds_change_no_winner(memory, threads, seed):
    solver = _misere.Solver(True, memory, threads, seed, small=14)
    assert [won(solver, f"0*{spots}") for spots in (8, 9, 10)] == [False, False, True]
    assert solver.counts().held <= 1.2 * solver.counts().capacity


def test_budgets_and_stop_end_a_search_undecided():
    solver = _misere.Solver(True, MEMORY, small=10)
    for budget in ({"children": 1000}, {"seconds": 0.01}):
        found = solver.search("0*40", **budget)
        assert found.to_lose and found.to_win
    threading.Timer(0.05, solver.stop).start()  # It can only run if the GIL is free.
    found = solver.search("0*40")
    assert found.to_lose and found.to_win


def test_conflicting_facts_are_refused():
    solver = _misere.Solver(True, MEMORY)
    assert won(solver, "0*6")
    with pytest.raises(RuntimeError, match="both players"):
        solver.add_positions(["0*6"], b"\1", b"\0")


def test_hints_save_work_and_prove_nothing_unless_trusted():
    first = _misere.Solver(True, MEMORY, small=12)
    first.take_hints(0)
    assert won(first, "0*6") and not won(first, "0*8")
    for hints, trusted in ((first.take_hints(0), True), (first.best_hints(10**6), False)):
        second = _misere.Solver(True, MEMORY, small=12)
        second.add_hints(hints, trusted)
        assert (second.estimate("0*6").to_win == 0) == trusted
        assert not won(second, "0*8")
        assert second.counts().expansions < first.counts().expansions / 2
    assert len(first.best_hints(10)) == 10 * 32


@BOTH
@pytest.mark.parametrize("weights", ["shipped", "random"])
def test_a_guide_changes_no_winner(loops, weights):
    guide = shipped_guide("standard" if loops else "no-loop", misere=True)
    if weights == "random":
        heading = guide[: guide.index(b"\n") + 1]
        guide = heading + random.Random(3).randbytes(len(guide) - len(heading))
    solver = _misere.Solver(loops, MEMORY, small=9, guide=guide)
    for row in reference("sprouts-positions.csv", loops):
        assert won(solver, row["position"]) == (row["misere_winner"] == "first"), row


def test_a_pool_chooses_a_proof_from_fewer_rows_than_the_search_found():
    solver, pool = _misere.Solver(True, MEMORY, small=12), _misere.Pool(True, 12)
    assert not won(solver, "0*9")
    found = pool.add(positions_of(solver.take_facts()))
    rows = [row[0] for row in pool.choose(["0*9"], [])]
    assert len(rows) < 0.8 * len(found)
    checker = _misere.Checker(True, 12)
    for row in rows:
        checker.add(row)
    assert checker.shows("0*9", True)
    assert not any(map(checker.fault, rows))


def test_detours_are_true_and_a_guide_learns_to_tell_them_from_lost_positions():
    normal, solver = shipped_guide("standard"), _misere.Solver(True, MEMORY, small=12)
    assert not won(solver, "0*9")
    lost = positions_of(solver.take_facts())
    detours = [position for position, _, verdict, _ in solver.detours("0*9", 4) if verdict == -1]
    judge = _misere.Solver(True, MEMORY, small=8)
    assert all(won(judge, position) for position in detours[::20])

    teacher = _training.MisereTeacher(True, normal)
    for positions, verdict in (lost, 1), (detours, -1):
        for position in positions:
            teacher.add(position, 12, verdict, 0, verdict == 1, 1)
    trainer = _training.Trainer(teacher, normal, 30, 0)
    while trainer.advance(100) < 1:
        pass
    solver.restart(0, trainer.weights())

    def odds(positions):
        return median(guess.to_win / guess.to_lose for guess in map(solver.estimate, positions))

    assert odds(lost) > 4 * odds(detours)


@BOTH
def test_built_trees_change_no_key_and_no_winner(loops):
    rules, chance = "standard" if loops else "no-loop", random.Random(3)
    plain = _misere.Solver(loops, MEMORY, small=BUILT_SIZE)
    assert built_trees(rules)
    quick = _misere.Solver(loops, MEMORY, small=BUILT_SIZE, trees=built_trees(rules))
    positions = []
    for _ in range(20):
        position = "0*7"
        while children := _kernel.children(position, loops):
            positions.append(f"{(position := chance.choice(children))}+0*2".removeprefix("!+"))
    assert quick.keys(positions) == plain.keys(positions)
    assert won(quick, "0*9") == won(plain, "0*9")
    # The lands that spell the copied trees must have the values that they stand for.
    facts = quick.take_facts()
    assert not any(won(plain, position) for position in positions_of(facts)[:300])


def test_built_trees_are_not_used_for_a_smaller_size():
    plain = _misere.Solver(True, MEMORY, small=10)
    quick = _misere.Solver(True, MEMORY, small=10, trees=built_trees("standard"))
    assert won(plain, "0*7") == won(quick, "0*7")
    assert plain.take_facts().text == quick.take_facts().text


def test_damaged_trees_and_those_of_other_rules_are_refused():
    whole = bytes(built_trees("standard"))
    flipped = whole[:99_999] + bytes([whole[99_999] ^ 1]) + whole[100_000:]
    for damaged in whole[:9], whole[:-1], flipped:
        with pytest.raises(ValueError, match="damaged"):
            _misere.Solver(True, MEMORY, small=BUILT_SIZE, trees=damaged)
    with pytest.raises(ValueError, match="other rules"):
        _misere.Solver(False, MEMORY, small=BUILT_SIZE, trees=whole)


def test_a_search_warns_of_damaged_trees_and_does_without(monkeypatch, caplog):
    monkeypatch.setattr("sprouts.games.solver.built_trees", lambda rules: b"cut short")
    solver = new_misere_solver(Variant.named("standard"), MEMORY, small=BUILT_SIZE)
    assert won(solver, "0*5")
    assert "install sprouts again" in caplog.text
