"""The benchmark's results as text and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from statistics import geometric_mean
from typing import Any

from sprouts.benchmark.cases import Case, speedup_bound
from sprouts.benchmark.profiling import CostlyCouple, Profile
from sprouts.benchmark.trial import Trial
from sprouts.configs.units import counted

_GROUPS = {None: "Cases", "tuning": "Tuning half", "held-out": "Held-out half"}
_SIGNS = {"lower": ">=", "upper": "<=", "unknown": "?"}
_CAVEATS = {
    "lower": " (a lower bound: earlier trials were cut off)",
    "upper": " (an upper bound: trials of this run were cut off)",
    "unknown": " (no bound: trials of both runs were cut off)",
}


def record(case: Case) -> dict[str, Any]:
    return asdict(case) | {
        "winner": case.winner,
        "seconds": case.mean("seconds"),
        "ratio": case.ratio,
        "cut_off": case.cut_off,
        "speedup": case.speedup,
        "speedup_bound": speedup_bound([case]),
    }


def groups(cases: Sequence[Case]) -> Iterator[tuple[str, list[Case]]]:
    """The cases outside the large suite, and then each half, under a title."""
    for half, title in _GROUPS.items():
        if group := [case for case in cases if case.half == half]:
            yield title, group


def rows(cases: Sequence[Case]) -> list[dict[str, object]]:
    """A column that would be empty is left out."""
    full = [_row(case) for case in cases]
    headings = [name for name in full[0] if any(row[name] is not None for row in full)]
    return [{name: row[name] for name in headings} for row in full]


def _row(case: Case) -> dict[str, object]:
    seconds = [trial.seconds for trial in case.trials]
    profiles = [trial.profile for trial in case.trials if trial.profile]
    sign = _SIGNS.get(speedup_bound([case]) or "", "")
    return {
        "case": case.label,
        "winner": case.winner or "unfinished",
        "cut-off": f"{case.cut_off}/{len(case.trials)}" if case.cut_off else None,
        "cpu-s": f"{case.mean('seconds'):.3f}",
        "range": f"{min(seconds):.2f}-{max(seconds):.2f}",
        **{field: f"{case.mean(field):,.0f}" for field in ("expansions", "children", "facts")},
        "rows": _mean([profile.rows for profile in profiles], ",.0f"),
        "facts/row": _mean([profile.facts_per_row for profile in profiles], ".1f"),
        "peak-MB": f"{max(trial.peak_bytes for trial in case.trials) / 1e6:.0f}",
        **{f"{mode}-s": _mean([case.spots_seconds.get(mode)], ".1f") for mode in ("pns", "dfpn")},
        "ratio": _mean([case.ratio], ".0f"),
        "earlier-s": f"{case.earlier.seconds:.3f}" if case.earlier else None,
        "speed-up": f"{sign}{case.speedup:.2f}" if case.speedup else None,
    }


def _mean(values: Sequence[float | None], form: str) -> str | None:
    known = [value for value in values if value]
    return format(geometric_mean(known), form) if known else None


def summary(cases: Sequence[Case]) -> Iterator[str]:
    """The geometric means of a group."""
    cut_off, trials = sum(case.cut_off for case in cases), sum(len(case.trials) for case in cases)
    seconds = _mean([case.mean("seconds") for case in cases], ".3f") or "0"
    yield (
        f"Geometric mean over {counted(len(cases), 'case')}: {'at least ' if cut_off else ''}"
        f"{seconds} CPU seconds; {cut_off} of {counted(trials, 'trial')} cut off by the time limit"
    )
    if ratios := [case.ratio for case in cases if case.ratio]:
        source = "measured" if any(case.spots_measured for case in cases) else "recorded"
        yield (
            f"Geometric mean over {len(ratios)} of {sum(bool(case.spots) for case in cases)} "
            f"starts: {geometric_mean(ratios):.0f} times as fast as the better SPOTS mode "
            f"({source})"
        )
    yield from comparison(cases)


def comparison(cases: Sequence[Case]) -> Iterator[str]:
    if speedups := [case.speedup for case in cases if case.speedup]:
        yield (
            f"Geometric mean over {len(speedups)} of {counted(len(cases), 'case')}: "
            f"{geometric_mean(speedups):.2f} times as fast as the earlier run"
            f"{_CAVEATS.get(speedup_bound(cases) or '', '')}"
        )


def profile_lines(case: Case, trial: Trial, profile: Profile) -> Iterator[str]:
    if profile.rows is None:
        outcome = ", cut off before there was a certificate"
    else:
        outcome = f" for {counted(profile.rows, 'row')}"
    if profile.facts_per_row:
        outcome += f", {profile.facts_per_row:.1f} facts a row"
    yield f"{case.label}, seed {trial.seed}: {counted(trial.facts, 'fact')}{outcome}"
    for rung in trial.rungs if len(case.targets) > 1 else ():
        work = f"{rung.seconds:.3f} s, {rung.children:,} children"
        yield f"{rung.position}: {rung.winner or 'unfinished'}, {work}"
    if profile.couples:
        yield f"Shares of {trial.children:,} children, from {counted(profile.samples, 'sample')}:"
    for couple in profile.couples:
        indent = "  " * len(couple.path)
        heap = "" if case.misere else f" + *{couple.heap}"
        yield f"{couple.share:6.1%}  {_fate(couple):9} {indent}{couple.land}{heap}"


def _fate(couple: CostlyCouple) -> str:
    if couple.lost is None:
        return "-"
    outcome = "lost" if couple.lost else "won"
    return f"{outcome:4} row" if couple.in_certificate else outcome
