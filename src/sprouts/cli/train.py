"""`sprouts train`."""

from pathlib import Path
from typing import Annotated

import typer

from sprouts.cli import options
from sprouts.cli.prove import show_log


def register(app: typer.Typer) -> None:
    app.command()(train)


def train(
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the weights here, and not into the store."),
    ] = None,
    no_loops: options.NoLoops = None,
    store: options.Store = None,
    facts: Annotated[
        int, typer.Option(metavar="N", help="Most facts to learn from, besides the proof's rows.")
    ] = 500_000,
    epochs: Annotated[int, typer.Option(metavar="N", help="Passes over the examples.")] = 12,
    afresh: Annotated[
        bool, typer.Option("--afresh", help="Start from random weights, not the present guide.")
    ] = False,
    memory: options.Memory = None,
    seed: options.Seed = None,
) -> None:
    """Train the search's guide on what the store has proved. Later runs on the store use it.

    Example: sprouts train --store sprouts-store
    """
    from sprouts.guide.training import train_guide

    with show_log():
        trained = train_guide(
            output,
            no_loops=no_loops,
            store=store,
            facts=facts,
            epochs=epochs,
            seed=seed,
            afresh=afresh,
            memory=memory,
        )
    written = output or "the store's guide"
    print(
        f"Wrote {written} from {trained.facts:,} facts and {trained.examples:,} examples. "
        f"It guesses {trained.accuracy:.0%} of the nimbers kept out of training."
    )
