"""`sprouts solve`."""

from __future__ import annotations

from typing import Annotated, Any

import typer

from sprouts import api
from sprouts.cli import options
from sprouts.cli.printing import print_records, table
from sprouts.cli.running import perform
from sprouts.games.position_text import typed
from sprouts.rows import Format


def register(app: typer.Typer) -> None:
    app.command()(solve)


@options.shared(
    "nimber",
    "lengths",
    "misere",
    "no_loops",
    *options.SEARCH,
    "checkpoint",
    "seed",
    "steer",
    "send_keys",
)
def solve(
    targets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="TARGET...",
            help="A spot count (12), a range (1-20), a position ('0*2.AB|AB') or a family of "
            "them ('0*{0..20}.AB|AB').",
            show_default=False,
        ),
    ] = None,
    from_file: options.From = None,
    *,
    given: options.Given,
    form: Format,
) -> None:
    """Find who wins, and a winning move. Repeating the command continues a stopped run.

    Example: sprouts solve 1-20 --workers 2
    """
    settings = options.settings(given, targets=targets or (None if from_file is None else ()))
    perform(api.solving.plan_typed(settings, from_file), show, form)


def show(results: api.results.Results, form: Format) -> None:
    if form != Format.table:
        records = zip(results, results.to_records(), strict=True)
        print_records(form, [_with_opening(record, result.opening) for result, record in records])
        return
    # The text as typed is shown only where the position does not already say it.
    respelled = any(r.input not in (None, str(r.spots), typed(r.position)) for r in results)
    theirs = list(dict.fromkeys(heading for r in results for heading in r.columns))
    rows = [
        (
            r.spots,
            r.position,
            r.winner or "unknown",
            r.nimber,
            *["unknown" if n is None else n for n in (r.shortest, r.longest)] * results.lengths,
            f"{r.seconds:.3f}",
            f"{typed(r.winning_move or '')}  ({r.opening})" if r.opening else r.winning_move,
            *[r.input] * respelled,
            *(r.columns.get(heading) for heading in theirs),
        )
        for r in results
    ]
    headings = ["spots", "position", "winner", "nimber", *["shortest", "longest"] * results.lengths]
    headings += ["seconds", "winning move", *["input"] * respelled, *theirs]
    heading = f"{results[0].rules} rules, {results[0].play} play"
    print_records(form, [], f"{heading}\n{table(headings, rows)}")


def _with_opening(record: dict[str, Any], opening: str | None) -> dict[str, Any]:
    """It stands before `input`, for scripts that count the columns."""
    items = list(record.items())
    items.insert(list(record).index("input"), ("opening", opening))
    return dict(items)
