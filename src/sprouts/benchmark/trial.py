"""One solve from an empty table, in a new process so that its peak memory can be measured."""

from __future__ import annotations

import pickle
import resource
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from typing import NamedTuple

from sprouts import _misere
from sprouts._kernel import LimitError, Solver, lives
from sprouts.benchmark.profiling import Profile, Profiler
from sprouts.benchmark.workloads import Workload
from sprouts.errors import SproutsError
from sprouts.games.solver import new_misere_solver, new_solver, small_size
from sprouts.rules import Variant

_SLICE = 1_000_000  # Children between looks at the clock. Timed pauses would vary the counts.


class Setup(NamedTuple):
    """What all the trials of one benchmark share."""

    guided: bool
    weights: bytes | None  # The guide's. None: those that come with sprouts.
    memory: int
    limit: float
    profile: bool


@dataclass(frozen=True)
class Rung:
    """One target of a trial, with the work that it added."""

    position: str
    winner: str | None
    seconds: float
    children: int


@dataclass(frozen=True)
class Trial:
    """One seed of one case. `winner` is that of the last target, or None if the time ran out."""

    seed: int
    winner: str | None
    seconds: float
    """CPU time to set up the solver, search, and spell every fact canonically."""
    expansions: int
    children: int
    facts: int
    peak_bytes: int
    table_bytes: int
    """Size of the table of nimbers at the end."""
    rungs: tuple[Rung, ...] = ()
    """The targets that were begun."""
    profile: Profile | None = None


def run_trial(load: Workload, seed: int, setup: Setup) -> Trial:
    # Under `-m` the classes would pickle as members of `__main__`.
    command = [sys.executable, "-c", f"from {__name__} import _serve; _serve()"]
    done = subprocess.run(command, input=pickle.dumps((load, seed, setup)), stdout=subprocess.PIPE)
    if done.returncode:
        raise SproutsError(f"the trial of {load.label} died. Try a smaller --memory.")
    answer: Trial | SproutsError = pickle.loads(done.stdout)
    if isinstance(answer, SproutsError):
        raise answer
    return answer


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C reaches this process too.
    load, seed, setup = pickle.load(sys.stdin.buffer)
    answer: Trial | SproutsError
    try:
        answer = _measure(load, seed, setup)
    except LimitError as error:
        answer = SproutsError(f"cannot solve {load.label}: {error}. Leave that target out.")
    except SproutsError as error:
        answer = error
    pickle.dump(answer, sys.stdout.buffer)


def _measure(load: Workload, seed: int, setup: Setup) -> Trial:
    profiler = Profiler() if setup.profile else None
    began = time.process_time()
    guide = setup.weights if setup.guided else b""
    variant = Variant.named(load.rules)
    solver: Solver | _misere.Solver
    if load.misere:
        small = small_size(variant, max(map(lives, load.targets)), setup.memory)
        solver = new_misere_solver(variant, setup.memory, 1, seed, small, guide)
    else:
        solver = new_solver(variant, setup.memory, seed=seed, guide=guide)
    rungs: list[Rung] = []
    seconds, winner = 0.0, None
    for position in load.targets:
        winner = None
        if seconds > setup.limit:
            break
        earlier_seconds, earlier_children = seconds, solver.counts().children
        while not winner and seconds <= setup.limit:
            found = solver.search(position, children=profiler.slice if profiler else _SLICE)
            facts = solver.take_facts()
            if profiler:
                profiler.sample(solver, position, facts)
            seconds = time.process_time() - began
            winner = "first" if not found.to_win else "second" if not found.to_lose else None
        children = solver.counts().children - earlier_children
        rungs.append(Rung(position, winner, seconds - earlier_seconds, children))
    counts = solver.counts()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak *= 1 if sys.platform == "darwin" else 1024
    profile = None
    if profiler:
        claims = [(rung.position, rung.winner == "first") for rung in rungs] if winner else []
        profile = profiler.finish(solver, load.rules, setup.memory, claims)
    work = counts.expansions, counts.children, counts.proved
    return Trial(seed, winner, seconds, *work, peak, counts.table_bytes, tuple(rungs), profile)
