"""Time each case, and set our times against those of SPOTS or of an earlier run."""

import math
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from sprouts.benchmark import peer
from sprouts.benchmark.earlier import Earlier, read_earlier
from sprouts.benchmark.trial import Setup, Trial, run_trial
from sprouts.benchmark.workloads import Workload, named_workloads, suite_workloads
from sprouts.configs.settings import LEAST_MEMORY, load_settings
from sprouts.errors import InputError
from sprouts.games.solver import new_solver
from sprouts.inputs import FileName
from sprouts.pipeline.budget import Budget

_MOST_WEIGHTS = 1 << 26  # Bytes. Far more than a guide needs; a huge wrong file is cut here.


@dataclass(frozen=True)
class Case:
    """One start, position or ladder, over several seeds."""

    spots: int | None
    """None unless it is a single start."""
    rules: str
    guided: bool
    held_out: bool
    trials: tuple[Trial, ...]
    spots_seconds: dict[str, float | None]
    """CPU seconds of SPOTS by mode; None where it was stopped, and empty where none are known."""
    spots_measured: bool
    """Whether SPOTS ran here, and not on the machine of the recorded figures."""
    targets: tuple[str, ...] = ()
    """Canonical positions, in the order solved."""
    half: str | None = None
    """`tuning` or `held-out`; None outside the large suite."""
    guide: str | None = None
    """The file of the weights, unless they are those that ship."""
    earlier: Earlier | None = None
    misere: bool = False

    def mean(self, field: str) -> float:
        """The geometric mean of a field of the trials."""
        values = [getattr(trial, field) for trial in self.trials]
        return geometric_mean(values) if all(values) else 0.0

    @property
    def label(self) -> str:
        return Workload(self.rules, self.targets, self.misere).label

    @property
    def winner(self) -> str | None:
        """None unless every trial finished."""
        return None if self.cut_off else self.trials[0].winner

    @property
    def cut_off(self) -> int:
        """Trials that the time limit ended."""
        return sum(trial.winner is None for trial in self.trials)

    @property
    def ratio(self) -> float | None:
        """How many times as fast as the better mode of SPOTS."""
        finished = [seconds for seconds in self.spots_seconds.values() if seconds]
        return min(finished) / self.mean("seconds") if finished and self.winner else None

    @property
    def speedup(self) -> float | None:
        """The earlier run's CPU seconds over ours. See `speedup_bound` if either was cut off."""
        seconds = self.mean("seconds")
        return self.earlier.seconds / seconds if self.earlier and seconds else None


def speedup_bound(cases: Sequence[Case]) -> str | None:
    """Whether their mean speed-up is `exact` or, as trials were cut off, only a bound.

    A bound is `lower` or `upper`, or `unknown` if both runs had trials cut off.
    """
    compared = [(case.earlier.cut_off, case.cut_off) for case in cases if case.earlier]
    if not compared:
        return None
    then, now = map(any, zip(*compared, strict=True))
    return "unknown" if then and now else "lower" if then else "upper" if now else "exact"


def bench(
    targets: Iterable[int | str] = (),
    *,
    suite: str | None = None,
    ladder: bool = False,
    seeds: int = 3,
    held_out: bool = False,
    profile: bool = False,
    guided: bool = True,
    guide: FileName | None = None,
    against: FileName | None = None,
    no_loops: bool | None = None,
    misere: bool | None = None,
    spots_solver: FileName | None = None,
    time_limit: float | str | None = None,
    memory: int | str | None = None,
) -> Iterator[Case]:
    """Time cold one-core solves, yielding each case as it ends. No store is read or written.

    It takes the `targets`, as one case if `ladder`, and then the `suite`: `small` (the default
    without targets), `tuning`, `held-out`, `large` or `misere`. `held_out` adds the held-out half,
    and `no_loops`, if given, keeps only that rule set's cases of these. `guide` is a file of
    weights, and `against` an earlier output of `sprouts bench --json`. `time_limit` is for each
    run, ours or SPOTS's. `misere` is for the `targets`, and without any takes that suite.
    """
    settings = load_settings(None, no_loops=no_loops, time_limit=time_limit, memory=memory)
    only = settings.rules if settings.no_loops or no_loops is not None else None
    loads = named_workloads(targets, settings.rules, ladder, bool(misere))
    if misere and (held_out or suite not in (None, "misere")):
        raise InputError("--misere is for named targets or the misere suite. Leave the others out.")
    if misere and not loads:
        suite = "misere"
    if suite == "small" or (suite is None and not loads):
        loads += suite_workloads("small", only)
    # SPOTS would need days for the large suite, so it runs only on the starts listed above.
    shared = {load for load in loads if load.spots and not load.misere}
    loads += suite_workloads(suite, only) if suite is not None else []
    loads += suite_workloads("held-out", only) if held_out else []

    if seeds < 1:
        raise InputError("--seeds must be at least 1.")
    if spots_solver and settings.no_loops:
        raise InputError("SPOTS has no no-loop rules. Leave out --spots-solver or --no-loops.")
    if spots_solver and not shared:
        raise InputError(
            "SPOTS runs only beside the small suite and the single starts that you name. "
            "Name one, as in `sprouts bench 12`, or leave out --spots-solver."
        )
    program = peer.locate(os.fspath(spots_solver)) if spots_solver else None
    weights = None if guide is None else _read_weights(guide, guided, loads)
    guide_name = None if guide is None else os.fspath(guide)
    earlier = {} if against is None else read_earlier(against)
    if against is not None and earlier.keys().isdisjoint(loads):
        raise InputError(
            f"{against} holds none of these cases. Ask for the targets, suite and rules that it "
            "was written with."
        )
    limit = settings.time_limit or math.inf
    setup = Setup(guided, weights, Budget(settings.memory).total, limit, profile)
    recorded = peer.recorded()

    def case(load: Workload) -> Case:
        trials = tuple(run_trial(load, seed, setup) for seed in range(seeds))
        spots, beside = load.spots, program is not None and load in shared
        comparable = load.rules == "standard" and not load.misere
        times = recorded.get(spots, {}) if spots and comparable else {}
        if program and spots and beside:
            times = peer.measure(program, spots, trials[0].winner, limit)
        about = spots, load.rules, guided, load.half == "held-out", trials, times, beside
        return Case(*about, load.targets, load.half, guide_name, earlier.get(load), load.misere)

    return map(case, dict.fromkeys(loads))


def _read_weights(path: FileName, guided: bool, loads: Sequence[Workload]) -> bytes:
    """Read once, so that training may write the file again while the trials run."""
    if not guided:
        raise InputError("--no-guide uses no weights. Leave out --no-guide or --guide-file.")
    if len({load.rules for load in loads}) > 1:
        raise InputError(
            "a guide is for one rule set, and these cases have both. Add --loops or --no-loops."
        )
    if len({load.misere for load in loads}) > 1:
        raise InputError("a guide is for one kind of play. Run the misere suite on its own.")
    try:
        with Path(path).open("rb") as file:
            weights = file.read(_MOST_WEIGHTS)
        if not weights:  # The kernel would take that for no guide.
            raise ValueError
        new_solver(loads[0].rules, LEAST_MEMORY, guide=weights)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}. Check the name.") from None
    except ValueError:
        raise InputError(
            f"{path} holds no guide weights of this release. Write some with `sprouts train`."
        ) from None
    return weights
