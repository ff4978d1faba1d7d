"""Write a certificate for some positions."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from sprouts.api.reading import reading
from sprouts.api.stopping import all_or_nothing
from sprouts.configs.settings import Settings, settings_from
from sprouts.configs.units import parse_duration
from sprouts.errors import InputError
from sprouts.games.notation import PositionText, parse_targets
from sprouts.games.planarity import warn_undrawable
from sprouts.inputs import FileName
from sprouts.limits import StoppedError
from sprouts.outputs import absolute, check_output
from sprouts.pipeline.run import Plan, Progress, Run
from sprouts.pipeline.search import goals_for, solve_goals
from sprouts.proof.certificate import write_certificate
from sprouts.proof.checkers import Claim, Statement
from sprouts.proof.choosing import complete, needs_bounds
from sprouts.proof.draft import Draft
from sprouts.proof.misere import choose_lost
from sprouts.proof.shrinking import shrink_draft, start_from_file
from sprouts.proof.verification import Claimed


@dataclass(frozen=True)
class Proof:
    """What a newly written certificate claims. The first six fields are about its first claim."""

    position: str
    spots: int | None
    rules: str
    play: str
    winner: str
    nimber: int | None
    """None if the claim is only that the first player wins, and in misère play."""
    rows: int
    file: str
    seconds: float
    claims: tuple[Claimed, ...] = ()
    """Every claim, in the order of the targets."""


def prove(
    target: int | str | Iterable[int | str],
    output: FileName,
    *,
    shrink: float | str | None = None,
    nimber: bool | None = None,
    misere: bool | None = None,
    no_loops: bool | None = None,
    store: FileName | None = None,
    config: FileName | None = None,
    workers: int | None = None,
    threads: int | None = None,
    address: str | None = None,
    time_limit: float | str | None = None,
    memory: int | str | None = None,
    checkpoint: float | str | None = None,
    seed: int | None = None,
    steer: bool | None = None,
    progress: Progress | None = None,
) -> Proof:
    """Solve targets and write one small certificate of their winners, or with `nimber` nimbers.

    Targets and settings are those of `solve`. Support that the store lacks is proved again and
    stored. `shrink` is a time to spend searching for a smaller proof, going on from `output` if
    that proves the same already. At the time limit it raises `StoppedError`; calling it again
    carries on.
    """
    targets = [target] if isinstance(target, str) or not isinstance(target, Iterable) else target
    return plan(settings_from(locals(), targets=list(targets)), output, shrink)(progress)


def plan(settings: Settings, output: FileName, shrink: float | str | None = None) -> Plan[Proof]:
    """The proof of the targets in `settings`."""
    with reading(settings) as read:
        spots = {target.position: target.spots for target in parse_targets(settings.targets)}
    if not spots:
        raise InputError("there is nothing to prove. Name a target, as in `sprouts prove 1-12`.")
    try:
        seconds = None if shrink is None else parse_duration(shrink)
    except InputError as error:
        raise InputError(f"--shrink: {error}") from None
    if seconds and settings.misere:
        raise InputError("--shrink is for normal play. Leave out --shrink or --misere.")
    check_output(output)
    goals = goals_for(settings, spots)

    def work(run: Run) -> Proof:
        warn_undrawable(spots, run.limits.reason)
        claims = _solve(run, list(spots))
        small, rows, bounds = _choose(run, claims, output, seconds)
        lines = [_line(claim, settings) for claim in claims]
        command = _command(settings, output, seconds)
        write_certificate(output, settings.variant, lines, rows, small, command, bounds)
        made = tuple(
            Claimed(
                PositionText(claim.position),
                "second" if claim.nimber == 0 else "first",
                None if settings.misere else claim.nimber,
            )
            for claim in claims
        )
        first, start = made[0], spots[made[0].position]
        run.record["certificate"] = {"spots": None if made[1:] else start, "rows": len(rows)}
        about = first.position, start, settings.rules, settings.play, first.winner, first.nimber
        return Proof(*about, len(rows), str(output), run.elapsed, made)

    request = {"output": absolute(output), "shrink": seconds}
    return Plan("prove", settings, request, work, all_or_nothing, goals, limits=read.limits)


def _solve(run: Run, positions: Sequence[str]) -> list[Statement]:
    """What to claim of each. In misère play, a nimber of 0 stands for "lost"."""
    solved = solve_goals(run, goals_for(run.settings, positions))
    if run.stopped:
        raise StoppedError(run.stopped)
    claims = []
    for position in positions:
        winner, nimber, move, _ = solved[position]
        claimed = 0 if winner == "second" else nimber if run.settings.nimber else None
        claims.append(Statement(position, claimed, winning_move=move))
    return claims


def _choose(
    run: Run, claims: Sequence[Statement], output: FileName, shrink: float | None
) -> tuple[int, list[str], bool]:
    """The certificate's `small`, the text of its rows by rising lives, and its `bounds`."""
    draft = Draft(run, sorted((claim.position, claim.nimber) for claim in claims))
    if run.settings.misere:
        return *choose_lost(run, claims, draft), False
    if shrink and not draft.state:
        start_from_file(run, claims, draft, output)
    complete(run, claims, draft)
    if shrink:
        shrink_draft(run, claims, draft, shrink)
    proof = draft.state["done"]
    return 0, [f"{land} {nimber}" for land, nimber in proof], needs_bounds(run, claims, proof)


def _line(claim: Statement, settings: Settings) -> Claim:
    if settings.nimber:
        return Claim(claim.position, f"nimber {claim.nimber}")
    return Claim(claim.position, f"winner {'second' if claim.nimber == 0 else 'first'}")


def _command(settings: Settings, output: FileName, shrink: float | None) -> str:
    """What shapes the file. It is published, so it names no folder, store or address."""
    words = ["sprouts", "prove", *settings.targets]
    flags = {
        "--nimber": settings.nimber,
        "--misere": settings.misere,
        "--no-loops": settings.no_loops,
        "--steer": settings.steer,
    }
    words += [flag for flag, given in flags.items() if given]
    words += ["--seed", str(settings.seed)] if settings.seed else []
    words += ["--shrink", f"{shrink:.10g}s"] if shrink else []
    return shlex.join([*words, "--output", Path(output).name])
