"""Find who wins some positions."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from sprouts import _kernel
from sprouts.api.lengths import LengthSearch
from sprouts.api.reading import reading
from sprouts.api.results import Interrupted, Result, Results, headed, no_results
from sprouts.api.winners import Winners
from sprouts.configs.settings import Settings, settings_from
from sprouts.errors import InputError
from sprouts.games.notation import PositionText, parse_targets, read_targets, typed
from sprouts.games.planarity import warn_undrawable
from sprouts.inputs import Cells, FileName
from sprouts.limits import Limits, StoppedError
from sprouts.pipeline.run import Outcome, Plan, Progress, Run
from sprouts.pipeline.search import Solved, goals_for, solve_goals

_RECORDED = 300  # The most targets that a record lists for the report page, and their longest.
_GLANCE_SECONDS = 0.2  # For listing the moves of open targets, after a stop.


def solve(
    targets: int | str | Iterable[int | str] = (),
    *,
    from_file: FileName | None = None,
    nimber: bool | None = None,
    misere: bool | None = None,
    no_loops: bool | None = None,
    lengths: bool | None = None,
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
) -> Results:
    """Find who wins each target, and a winning move.

    A target is a spot count (`12`), a range (`"1-20"`) or a position string, and may hold
    ranges in braces (`"0*{0..20}.AB|AB"`). `lengths` also finds the shortest and longest games.
    Settings are those of the `solve` command; one left as None comes from the environment or
    `config`. An unfinished run on the same targets is continued. `progress` is called a few times
    a second.

    At the time limit or on a full disk, what is not proved is None and `stopped` says why.
    Raises `InputError` for bad input, and `Interrupted` after a signal.

    >>> solve(3)[0].winner
    'first'
    """
    if isinstance(targets, str) or not isinstance(targets, Iterable):
        targets = [targets]
    listed = list(targets)
    settings = settings_from(locals(), targets=listed if listed or from_file is not None else None)
    return plan_typed(settings, from_file)(progress)


def plan_typed(settings: Settings, from_file: FileName | None) -> Plan[Results]:
    """The plan for the targets in `settings`, as typed, and those in a file."""
    with reading(settings) as read:
        parsed = parse_targets(settings.targets, read.check)
        if from_file is not None:
            parsed += read_targets(from_file, read.check)
            settings = replace(settings, targets=(*settings.targets, f"--from {from_file}"))
    if not parsed:
        raise InputError("there is nothing to solve. Name a target, as in `sprouts solve 1-12`.")
    targets = [(target.position, target.spots) for target in parsed]
    inputs = [target.input for target in parsed]
    beside = [target.beside for target in parsed] if any(t.beside for t in parsed) else ()
    return replace(plan(settings, targets, inputs, beside), limits=read.limits)


def plan(
    settings: Settings,
    targets: Sequence[tuple[str, int | None]],
    inputs: Sequence[str] = (),
    beside: Sequence[Cells] = (),
) -> Plan[Results]:
    """Each target is a canonical position, and its spots if it is a start.

    `inputs` and `beside`, if given, hold each one's text as typed and the rest of its row.
    """
    goals = goals_for(settings, (position for position, _ in targets))

    def work(run: Run) -> Results:
        positions = dict(targets)
        others = (p for p, spots in positions.items() if not spots and len(p) <= _RECORDED)
        run.record["positions"] = list(islice(others, _RECORDED))
        warn_undrawable(positions, run.limits.reason)
        lengths = LengthSearch(run, positions if settings.lengths else ())
        lengths.find_the_easy()  # So that a hard winner does not hold them up.
        solved = solve_goals(run, goals)
        if run.stopped:
            solved |= _partly_solved(run, solved)
        lengths.find_the_rest()
        results = []
        for index, (position, spots) in enumerate(targets):
            winner, nimber, move, seconds = solved[position]
            about = PositionText(position), spots, settings.rules, settings.play
            values = winner, nimber, move and PositionText(move), seconds
            text = inputs[index] if inputs else str(spots or typed(position))
            columns = headed(beside[index] if beside else ())
            results.append(Result(*about, *values, text, *lengths.of(position), columns))
        return Results(results, "", settings.store, None, settings.lengths)

    request = {"targets": targets, "inputs": inputs, "beside": beside}
    return Plan("solve", settings, request, work, _conclude, goals)


def _partly_solved(run: Run, solved: dict[str, Solved]) -> dict[str, Solved]:
    """What the store proves about the open targets, such as a winner whose nimber is open."""
    unsolved = [position for position, found in solved.items() if found.winner is None]
    children: dict[str, list[str]] = {}
    # A move to a lost position shows the winner. A search for only that would have ended there.
    glance = Limits(_GLANCE_SECONDS)
    with suppress(StoppedError, _kernel.LimitError), _kernel.Watch(glance, run.budget.total // 8):
        for position in unsolved if run.settings.nimber else ():
            glance()
            children[position] = _kernel.children(position, run.settings.variant.loops)
    known = Winners(run)
    known.recall([*unsolved, *(child for some in children.values() for child in some)])
    for position, some in children.items():
        for child in some:
            known.infer(position, child)
    return {
        p: Solved(known.winners[p], known.nimbers.get(p), known.moves.get(p), solved[p].seconds)
        for p in unsolved
        if p in known.winners
    }


def _conclude(outcome: Outcome[Results]) -> Results:
    found = outcome.value or no_results(outcome)
    results = replace(found, run=outcome.run, stopped=outcome.stopped)
    if outcome.stopped and outcome.signalled:
        raise Interrupted(results)
    return results
