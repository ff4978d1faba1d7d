"""`sprouts resume` and `sprouts stop`."""

import importlib
from dataclasses import asdict
from typing import Annotated

import typer

from sprouts import api
from sprouts.cli import options
from sprouts.cli.printing import print_records
from sprouts.cli.running import perform
from sprouts.pipeline import cluster
from sprouts.rows import Format


def register(app: typer.Typer) -> None:
    app.command()(resume)
    app.command()(stop)


@options.shared(*options.SEARCH, "checkpoint", "steer", "send_keys")
def resume(
    run: Annotated[
        str | None,
        typer.Argument(help="A name from `sprouts status`. Default: the latest unfinished run."),
    ] = None,
    *,
    given: options.Given,
    form: Format,
) -> None:
    """Continue a stopped or killed run, with its recorded settings except the time limit.

    Example: sprouts resume --workers 8 --time-limit 12h
    """
    plan = api.runs.plan_again(run, given)
    # Each long command's module is named after it, and its `show` prints the result.
    name = "importing" if plan.command == "import" else plan.command
    if form != Format.table and name in api.runs.SEARCHES:
        plan, name = api.resuming.as_solve(plan), "solve"
    perform(plan, importlib.import_module(f"sprouts.cli.{name}").show, form)


@options.shared(
    "store", "config", "address", address="Stop a job on this cluster: http://HEAD:8265."
)
def stop(
    run: Annotated[
        str | None,
        typer.Argument(help="A name from `status` or `submit`. Default: the only one running."),
    ] = None,
    *,
    given: options.Given,
    form: Format,
) -> None:
    """Have a run save its work and end: here, on a machine that shares the store, or as a job.

    Example: sprouts stop --store /shared/store
    """
    address = options.settings(given).address
    if given.pop("address") or cluster.jobs.names_a_job(run, address):
        job, status = cluster.jobs.stop_job(run, address)
        print_records(form, [{"id": job.id, **asdict(status)}], f"{job.id} is {status.state}.")
    else:
        ended = api.runs.stop(run, **given)
        print_records(form, [asdict(ended)], f"{ended.id} is {ended.state}.")
