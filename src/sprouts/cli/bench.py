"""`sprouts bench`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

import typer

import sprouts
from sprouts import benchmark
from sprouts.cli import options
from sprouts.cli.printing import print_records, table
from sprouts.rows import Format


def register(app: typer.Typer) -> None:
    app.command()(bench)


@options.shared("no_loops", "misere", "time_limit", "memory", time_limit="CPU time for each run.")
def bench(
    targets: Annotated[
        list[str] | None,
        typer.Argument(metavar="TARGETS...", help="Spot counts, ranges or positions."),
    ] = None,
    suite: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="small (the default without targets), tuning, held-out, large for both halves, "
            "or misere.",
        ),
    ] = None,
    ladder: Annotated[
        bool, typer.Option("--ladder", help="Solve the targets in turn on one table.")
    ] = False,
    seeds: Annotated[int, typer.Option(metavar="N", help="Runs of each case.")] = 3,
    held_out: Annotated[
        bool, typer.Option("--held-out", help="Add the cases kept out of all tuning and training.")
    ] = False,
    profile: Annotated[
        bool,
        typer.Option("--profile", help="Add the certificate's rows and the costliest couples."),
    ] = False,
    guided: Annotated[
        bool, typer.Option("--guide/--no-guide", help="Order the search with the learned guide.")
    ] = True,
    guide_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Use these weights for the guide.")
    ] = None,
    against: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Compare with this earlier output of --json."),
    ] = None,
    spots_solver: Annotated[
        str | None, typer.Option(metavar="PATH", help="Run this spots-solver beside ours.")
    ] = None,
    *,
    given: options.Given,
    form: Format,
) -> None:
    """Time cold one-core solves, and see where the work goes.

    Example: sprouts bench --suite tuning --seeds 1 --time-limit 10m --profile
    """
    report, done = benchmark.report, []
    for case in sprouts.bench(
        targets or (),
        suite=suite,
        ladder=ladder,
        seeds=seeds,
        held_out=held_out,
        profile=profile,
        guided=guided,
        guide=guide_file,
        against=against,
        spots_solver=spots_solver,
        **given,
    ):
        done.append(case)
        name = f"{case.label} spots" if case.spots else case.label
        print(f"{name}: {case.mean('seconds'):.3f} s", file=sys.stderr)
        if form == Format.json:
            print_records(form, [report.record(case)])
        for trial in case.trials:
            if trial.profile and form == Format.table:
                print(*report.profile_lines(case, trial, trial.profile), "", sep="\n", flush=True)
    if form not in (Format.table, Format.json):
        print_records(form, report.rows(done))
    # In any other format, standard output holds nothing but the cases.
    plain = form == Format.table
    print(_totals(done, tables=plain), file=sys.stdout if plain else sys.stderr)
    if any(case.spots_seconds and not case.spots_measured for case in done):
        print(
            "SPOTS times are recorded figures from a 2.0 GHz Xeon, not from this machine. "
            "Pass --spots-solver PATH for a ratio to publish.",
            file=sys.stderr,
        )


def _totals(cases: list[benchmark.cases.Case], tables: bool) -> str:
    report, blocks = benchmark.report, []
    for title, group in report.groups(cases):
        lines = [f"{title}:"] if any(case.half for case in cases) else []
        if tables:
            rows = report.rows(group)
            lines += [table(list(rows[0]), [list(row.values()) for row in rows]), ""]
        blocks.append("\n".join([*lines, *report.summary(group)]))
    if len(blocks) > 1:
        blocks += [f"All cases:\n{line}" for line in report.comparison(cases)]
    return "\n\n".join(blocks)
