"""`sprouts bench`."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sprouts.cli import options
from sprouts.cli.tables import format_table

if TYPE_CHECKING:
    from sprouts.benchmark.cases import Case


def register(app: typer.Typer) -> None:
    app.command()(bench)


def bench(
    targets: Annotated[
        list[str] | None,
        typer.Argument(metavar="TARGETS...", help="Spot counts, ranges or positions."),
    ] = None,
    suite: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="small (the default without targets), tuning, held-out, or large for both halves.",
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
    no_loops: options.NoLoops = None,
    time_limit: Annotated[
        str | None, typer.Option(metavar="TIME", help="CPU time for each run.")
    ] = None,
    memory: options.Memory = None,
    as_json: options.Json = False,
) -> None:
    """Time cold one-core solves, and see where the work goes.

    Example: sprouts bench --suite tuning --seeds 1 --time-limit 10m --profile
    """
    from sprouts.benchmark import cases, report

    done = []
    for case in cases.bench(
        targets or (),
        suite=suite,
        ladder=ladder,
        seeds=seeds,
        held_out=held_out,
        profile=profile,
        guided=guided,
        guide=guide_file,
        against=against,
        no_loops=no_loops,
        spots_solver=spots_solver,
        time_limit=time_limit,
        memory=memory,
    ):
        done.append(case)
        name = f"{case.label} spots" if case.spots else case.label
        print(f"{name}: {case.mean('seconds'):.3f} s", file=sys.stderr)
        if as_json:
            print(json.dumps(report.record(case)), flush=True)
            continue
        for trial in case.trials:
            if trial.profile:
                print(*report.profile_lines(case, trial, trial.profile), "", sep="\n", flush=True)
    # Under --json, standard output holds nothing but the cases.
    print(_totals(done, tables=not as_json), file=sys.stderr if as_json else sys.stdout)
    if any(case.spots_seconds and not case.spots_measured for case in done):
        print(
            "SPOTS times are recorded figures from a 2.0 GHz Xeon, not from this machine. "
            "Pass --spots-solver PATH for a ratio to publish.",
            file=sys.stderr,
        )


def _totals(cases: list[Case], tables: bool) -> str:
    from sprouts.benchmark import report

    blocks = []
    for title, group in report.groups(cases):
        lines = [f"{title}:"] if any(case.half for case in cases) else []
        if tables:
            lines += [format_table(*report.table(group)), ""]
        blocks.append("\n".join([*lines, *report.summary(group)]))
    if len(blocks) > 1:
        blocks += [f"All cases:\n{line}" for line in report.comparison(cases)]
    return "\n\n".join(blocks)
