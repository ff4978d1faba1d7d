"""Every long native call keeps to its limits, and an interruption never changes a value."""

import itertools
import signal
import threading
from array import array

import pytest
from kernel_helpers import ring

from sprouts import _census, _hackenbush, _kernel, _misere, _proof
from sprouts.games.solver import new_solver

MEMORY = 64 << 20
# One region with over a million moves.
CROWDED = "2.22.222.2222.1.12.122.1222.12222.11.112.1122.11222.112222.111"
# Several polls fall inside the listing of this one's moves.
BUSY = "0*2.1.12.122.1a1a"


class InterruptedCallError(Exception):
    pass


def interrupted_at(poll):
    polls = itertools.count(1)

    def check():
        if next(polls) >= poll:
            raise InterruptedCallError

    return _kernel.Watch(check, interval=0)


def persist(call):
    """The call's result, after it was interrupted at its first poll, its second, and so on."""
    for poll in itertools.count(1):
        try:
            with interrupted_at(poll):
                result = call()
        except InterruptedCallError:
            continue
        assert poll > 2
        return result


def positions_of(facts):
    text = facts.text.decode()
    return [text[begin:end] for begin, end in itertools.pairwise(array("q", facts.offsets))]


def test_a_half_listed_region_is_never_taken_for_a_whole_one():
    def listed(solver):
        return sorted((lands, heap) for lands, heap, _, _ in solver.options(BUSY))

    solver = new_solver("standard", MEMORY)
    assert persist(lambda: listed(solver)) == listed(new_solver("standard", MEMORY))
    assert persist(lambda: _kernel.children(BUSY, True)) == _kernel.children(BUSY, True)


def test_an_interrupted_spelling_leaves_nothing_behind():
    expected = _kernel.canonical(ring(700))
    assert persist(lambda: _kernel.canonical(ring(700))) == expected


@pytest.mark.parametrize("threads", [1, 2])
def test_an_interrupted_search_proves_only_true_facts_and_reports_them_all(threads):
    solver, checker = new_solver("standard", MEMORY, threads), new_solver("standard", MEMORY)
    assert persist(lambda: solver.search("0*14")).to_lose == 0
    facts = solver.take_facts()
    assert len(facts) == solver.counts().held
    for land, nimber in zip(positions_of(facts), facts.nimbers, strict=True):
        assert checker.search(land, nimber).to_lose == 0, land


def test_an_interrupted_misere_search_and_prover_give_true_facts_and_a_whole_certificate():
    solver = _misere.Solver(True, MEMORY, small=10)
    assert persist(lambda: solver.search("0*9")).to_lose == 0
    other = _misere.Solver(True, MEMORY, small=12)
    positions = positions_of(solver.take_facts())
    assert len(positions) == solver.counts().proved
    assert all(other.search(position).to_lose == 0 for position in positions)

    prover = _misere.Prover(solver, "0*9", True)
    assert persist(lambda: prover.advance(1000))
    checker = _misere.Checker(True, 10)
    for row in prover.rows():
        checker.add(row)
    assert not any(persist(lambda: [checker.fault(row) for row in prover.rows()]))
    assert checker.shows("0*9", True)


def test_an_interrupted_census_drops_no_land():
    census = _census.Census(True, MEMORY)
    assert persist(lambda: census.explore([BUSY])) == _census.Census(True, MEMORY).explore([BUSY])


def test_an_interrupted_checker_finds_the_same_faults():
    def checker():
        return _proof.Checker(_proof.Rows(True))

    interrupted = checker()
    faults = persist(lambda: interrupted.faults(BUSY, 0, 100))
    assert sorted(faults) == sorted(checker().faults(BUSY, 0, 100))


def test_the_hackenbush_search_answers_to_the_same_watch():
    pairs = itertools.combinations(range(11), 2)
    edges = [(one, other, 1 if (one + other) % 2 else -1) for one, other in pairs]
    search = _hackenbush.Search(edges, MEMORY, lambda *_: None)
    with pytest.raises(InterruptedCallError), interrupted_at(2):
        search.value([], None)


def test_a_watch_ends_with_its_block_and_its_check_may_call_the_kernel():
    expected = _kernel.children(BUSY, True)
    inner = []

    def check():
        with _kernel.Watch(lambda: None):
            inner.append((_kernel.canonical("BA|0.AB"), _kernel.children("0", True)))

    with _kernel.Watch(check, interval=0):
        assert _kernel.children(BUSY, True) == expected
    checks = len(inner)
    _kernel.children(BUSY, True)
    assert inner == [("0.AB|AB", ["AB|AB"])] * checks != []


def test_a_signal_handler_can_end_a_call():
    def handler(*_):
        raise InterruptedCallError

    before = signal.signal(signal.SIGUSR1, handler)
    try:
        with pytest.raises(InterruptedCallError):
            threading.Timer(0.05, signal.raise_signal, [signal.SIGUSR1]).start()
            new_solver("standard", MEMORY, threads=2).search("0*105")
    finally:
        signal.signal(signal.SIGUSR1, before)


@pytest.mark.parametrize("make", [_kernel.Solver, _misere.Solver])
def test_a_search_leaves_an_endless_expansion_when_its_time_is_up(make):
    solver = make(True, 4 << 30)
    found = solver.search(CROWDED, seconds=0.01)
    assert found.to_lose and found.to_win
    assert solver.counts().children == 0


def test_slices_shorter_than_one_expansion_still_advance():
    solver = new_solver("standard", MEMORY)
    # The clock is read every 2,000 children, so the root alone uses up each slice.
    for _ in range(5):
        solver.search("0*4.1.12.122.1222.11.112", seconds=1e-9)
    assert solver.counts().expansions > 5


@pytest.mark.parametrize("make", [_kernel.Solver, _misere.Solver])
def test_a_search_refuses_moves_that_do_not_fit_in_memory(make):
    solver = make(True, 0)
    with pytest.raises(_kernel.MemoryLimitError, match="memory limit"):
        solver.search(ring(300))
    assert solver.search("0*2").to_lose == 0


def test_other_calls_refuse_them_too():
    with pytest.raises(_kernel.MemoryLimitError), _kernel.Watch(lambda: None, MEMORY):
        _kernel.children(ring(300), True)
