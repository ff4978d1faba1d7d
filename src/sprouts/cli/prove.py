"""`sprouts prove`."""

from __future__ import annotations

import sys
from dataclasses import asdict, replace
from typing import Annotated

import typer

import sprouts
from sprouts import api
from sprouts.cli import options
from sprouts.cli.printing import print_records
from sprouts.cli.running import perform
from sprouts.configs.units import counted
from sprouts.games.position_text import start_spots, typed
from sprouts.rows import Format


def register(app: typer.Typer) -> None:
    app.command()(prove)


@options.shared("nimber", "misere", "no_loops", *options.SEARCH, "checkpoint", "seed", "steer")
def prove(
    targets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="TARGET...",
            help="A spot count (12), a range (1-20) or a position ('0*2.AB|AB'). "
            "Without any, those of --config.",
            show_default=False,
        ),
    ] = None,
    *,
    output: Annotated[str, options.output("FILE", "The certificate to write.")],
    shrink: Annotated[
        str | None,
        typer.Option(
            metavar="TIME",
            help="Then search this long for a smaller proof, going on from FILE if it is one.",
        ),
    ] = None,
    given: options.Given,
    form: Format,
) -> None:
    """Solve targets and write one small certificate that anyone can check.

    Example: sprouts prove 1-17 --output starts.spr.xz
    """
    settings = options.settings(given, targets=targets or None)
    perform(api.proving.plan(settings, output, shrink), show, form)


def show(proof: sprouts.Proof, form: Format) -> None:
    """One line or record for each claim."""
    each = [
        replace(proof, **asdict(made), spots=start_spots(made.position), claims=())
        for made in proof.claims
    ]
    summary = "\n".join([*map(claim, each), f"Wrote {counted(proof.rows, 'row')} to {proof.file}."])
    records = [{k: v for k, v in asdict(one).items() if k != "claims"} for one in each]
    print_records(form, records, summary, sys.stderr if proof.file == "-" else sys.stdout)


def claim(about: sprouts.Proof | sprouts.Verdict) -> str:
    nimber = "" if about.nimber is None else f" (nimber {about.nimber})"
    setting = f"{about.rules} rules, {about.play} play"
    return f"{typed(about.position)}, {setting}: the {about.winner} player wins{nimber}."
