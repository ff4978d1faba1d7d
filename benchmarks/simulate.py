"""Simulate a cluster: the real scheduler, relay, workers and kernel on a simulated clock.

    python benchmarks/simulate.py 50 --cores 2 2x32

`8x4` is eight workers of four threads. docs/scheduling.md says what is modelled.
"""

import argparse
import itertools
import sys
from contextlib import closing
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import pyarrow as pa
from clocked_solver import CHILD_SECONDS
from simulated_pool import SimulatedPool

from sprouts import _kernel
from sprouts.games.notation import parse_targets
from sprouts.games.solver import new_solver
from sprouts.pipeline.driver import Driver
from sprouts.pipeline.relay import FACTS_PER_SECOND, Relay
from sprouts.pipeline.scheduler import Scheduler
from sprouts.rules import Variant
from sprouts.workers.engines.normal import NormalPlay
from sprouts.workers.protocol import WINNER

_CALL = 500_000  # Children. A solver changes its guide and makes fresh starts only between calls.
_SHOWN = 100_000_000  # Children between two lines of progress.


class Crew(NamedTuple):
    workers: int
    threads: int = 1


class Figures(NamedTuple):
    seconds: float  # Divided by the slowdown.
    children: float
    facts: float  # One that several workers prove counts several times.
    busy: float  # Share of the cores' time spent searching.
    driver: float  # Share of the time that the driver was at work.


def one_core(children: float, facts: float = 0) -> Figures:
    return Figures(children * CHILD_SECONDS, children, facts, 1, 0)


class Case(NamedTuple):
    positions: list[str]
    seed: int
    rules: str
    guide: bytes | None
    memory: int

    def solver(self, crew: Crew) -> _kernel.Solver:
        memory = self.memory // crew.workers
        return new_solver(self.rules, memory, crew.threads, self.seed, guide=self.guide)

    def alone(self) -> Figures:
        """The kernel on one core, with no driver or messages to pay for."""
        solver = self.solver(Crew(1))
        for position in self.positions:
            while (found := solver.search(position, children=_CALL)).to_lose and found.to_win:
                solver.take_facts()
        counts = solver.counts()
        return one_core(counts.children, counts.proved)

    def simulate(self, crew: Crew, slowdown: float) -> Figures:
        kernels = [self.solver(crew) for _ in range(crew.workers)]
        pool = SimulatedPool(
            NormalPlay(Variant.named(self.rules), 0), kernels, crew.threads, slowdown
        )
        scheduler = Scheduler([(position, WINNER) for position in self.positions], together=True)
        relay = Relay(pool.publish, 64_000_000, 60, FACTS_PER_SECOND / slowdown)
        driver = Driver(scheduler, relay, pool)
        shown = 0
        with closing(pool):
            while not scheduler.done:
                driver.step()
                if driver.totals.children >= shown + _SHOWN:
                    shown = driver.totals.children
                    print(f"{pool.now():.2f} s, {shown / 1e6:.0f}M children", file=sys.stderr)
        seconds, totals = pool.now() / slowdown, driver.totals
        busy = totals.children * CHILD_SECONDS / (crew.workers * crew.threads * seconds)
        load = pool.driver_seconds / pool.now()
        return Figures(seconds, totals.children, totals.facts, busy, load)


def crew(text: str) -> Crew:
    return Crew(*map(int, text.split("x", 1)))


def show(cores: str, name: str, run: Figures, alone: Figures) -> None:
    print(
        f"{cores:>6} {name:20} {run.seconds:8.2f} {alone.seconds / run.seconds:9.1f} "
        f"{run.children / 1e6:8.1f}M {run.children / alone.children:5.2f} "
        f"{run.facts / 1e6:5.2f}M {run.busy:5.0%} {run.driver:7.0%}",
        flush=True,
    )


def mean(runs: list[Figures]) -> Figures:
    columns = zip(*runs, strict=True)
    return Figures(*(geometric_mean(column) if all(column) else 0 for column in columns))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("targets", nargs="+", help="each is one run, from an empty store")
    parser.add_argument(
        "--cores", type=crew, nargs="+", default=[Crew(8)], metavar="WORKERSxTHREADS"
    )
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument(
        "--alone",
        type=float,
        nargs="+",
        default=[],
        metavar="CHILDREN",
        help="what one core took for each case, to save running that again",
    )
    parser.add_argument(
        "--slowdown",
        type=float,
        nargs="+",
        default=[1],
        help="stretches the workers' clocks: one factor, or one for each of --cores",
    )
    parser.add_argument("--memory", type=float, default=3e9, help="bytes for all the tables")
    parser.add_argument("--guide-file", type=Path)
    parser.add_argument("--no-loops", action="store_true")
    given = parser.parse_args()
    pa.set_cpu_count(1)
    rules = "no-loop" if given.no_loops else "standard"
    guide = given.guide_file.read_bytes() if given.guide_file else None
    cases = {}
    seeds = range(given.first_seed, given.first_seed + given.seeds)
    for target, seed in itertools.product(given.targets, seeds):
        positions = [parsed.position for parsed in parse_targets([target])]
        case = Case(positions, seed, rules, guide, int(given.memory))
        cases[f"{target}, seed {seed}"] = case

    print("SIMULATED. Work is the children as a multiple of one core's.")
    print(" cores case                  seconds  speed-up  children  work  facts  busy  driver")
    alone = dict(zip(cases, map(one_core, given.alone), strict=False))
    for name, case in cases.items():
        alone[name] = alone.get(name) or case.alone()
        show("1", name, alone[name], alone[name])
    for each, slowdown in zip(given.cores, itertools.cycle(given.slowdown)):
        cores, runs = f"{each.workers}x{each.threads}", []
        for name, case in cases.items():
            runs.append(case.simulate(each, slowdown))
            show(cores, name, runs[-1], alone[name])
        if len(runs) > 1:
            show(cores, "geometric mean", mean(runs), mean(list(alone.values())))


if __name__ == "__main__":
    main()
