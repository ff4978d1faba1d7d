"""See, stop and continue the runs of any long command."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from sprouts import api
from sprouts.configs.settings import Settings, load_settings, settings_from
from sprouts.errors import InputError, SproutsError
from sprouts.inputs import FileName
from sprouts.pipeline.record import REQUEST, STOP, Record, RunStatus, describe, is_idle, state_of
from sprouts.pipeline.record_check import read_runs
from sprouts.pipeline.run import Plan, Progress
from sprouts.storage import Store

# The module of `api` whose `plan(settings, **request)` plans each long command.
PLANNERS = {
    "analyze": "analysis",
    "census": "census",
    "family": "families",
    "hackenbush": "hackenbush",
    "import": "importing",
    "merge": "merging",
    "prove": "proving",
    "solve": "solving",
    "strategy": "strategies",
    "train": "training",
    "verify": "verifying",
}
SEARCHES = ("analyze", "prove")  # Resumed, they give the results of `solve`.
# `resume` with no name takes the highest rank, and in it the latest run. An analysis often ends at
# its time limit and a check is often abandoned; neither should displace a search of weeks.
_RANKS = {"solve": 2, "family": 2, "prove": 2, "census": 2, "analyze": 1, "strategy": 1}
_QUESTION = ("targets", "no_loops", "nimber", "misere", "lengths")  # Fixed for the life of a run.
_STOP_SECONDS = 180.0  # A run gives its workers two minutes to store their facts.


def status(
    run: str | None = None, *, store: FileName | None = None, config: FileName | None = None
) -> list[RunStatus]:
    """Every run in the store, oldest first, or only the named one."""
    opened = Store(settings_from(locals()).store, create=False)
    return [describe(record) for record in _records(opened, run)]


def stop(
    run: str | None = None, *, store: FileName | None = None, config: FileName | None = None
) -> RunStatus:
    """Have the named run, or the only running one, save its work and end. Waits until it has.

    The request goes through the store, so it reaches a run on any machine that shares it.
    """
    opened = Store(settings_from(locals()).store, create=False)
    live = [record["id"] for record in _records(opened, run) if state_of(record) == "running"]
    if not live:
        subject = f"run {run} is not" if run else f"no run in {opened.location} is"
        raise InputError(f"{subject} running. `sprouts status` lists the runs.")
    if len(live) > 1:
        raise InputError(f"several runs are running. Name one of: {', '.join(live)}.")
    opened.write_blob(live[0], STOP, b"")
    give_up = time.monotonic() + _STOP_SECONDS
    while (now := describe(_records(opened, live[0])[0])).state == "running":
        if time.monotonic() > give_up:
            raise SproutsError(f"run {now.id} has not stopped yet. Send its process SIGTERM.")
        time.sleep(0.2)
    return now


def resume(
    run: str | None = None,
    *,
    store: FileName | None = None,
    config: FileName | None = None,
    workers: int | None = None,
    threads: int | None = None,
    address: str | None = None,
    time_limit: float | str | None = None,
    memory: int | str | None = None,
    checkpoint: float | str | None = None,
    steer: bool | None = None,
    progress: Progress | None = None,
) -> Any:
    """Continue the named run, or the latest unfinished one.

    For `solve`, `analyze` and `prove` it returns and raises as `solve` does, with a result for each
    position that the run is about; for another run, as the function that began it. The run keeps
    its recorded settings except those given here, and its time limit, which is for one sitting.
    """
    plan = plan_again(run, locals())
    return (api.resuming.as_solve(plan) if plan.command in SEARCHES else plan)(progress)


def plan_again(run: str | None, given: Mapping[str, Any]) -> Plan[Any]:
    """`given` holds `resume`'s arguments."""
    store = Store(settings_from(given).store, create=False)
    record = _resumable(store, run)
    recorded = _recorded_settings(record)
    settings = replace(
        settings_from(given, fallback=replace(recorded, store=store.location, time_limit=None)),
        **{name: getattr(recorded, name) for name in _QUESTION},
    )
    if settings.workers == 0 and given.get("address") is None:
        settings = replace(settings, address=None)
    command, saved = record["command"], store.read_blob(record["id"], REQUEST)
    if saved is None and command != "census":
        raise InputError(f"run {record['id']} has lost its targets. Repeat its command instead.")
    request = json.loads(saved or "null") or {}
    if isinstance(request, list):  # Earlier releases saved only the positions to solve.
        command, request = "solve", {"targets": request}
    if command not in PLANNERS:
        raise InputError(f"this release cannot resume `{command}`. Upgrade sprouts.")
    plan: Callable[..., Plan[Any]] = getattr(api, PLANNERS[command]).plan
    return replace(plan(settings, **request), resumes=record)


def _recorded_settings(record: Record) -> Settings:
    """Defaults must not stand in for lost settings: the run might go on under other rules."""
    problem = f"the record of run {record['id']} is damaged"
    if missing := [name for name in ("command", "targets", "settings") if name not in record]:
        raise InputError(f"{problem}: it has no valid `{missing[0]}`. Repeat its command instead.")
    try:
        return load_settings(None, None, **record["settings"] | {"targets": record["targets"]})
    except (InputError, TypeError) as error:
        raise InputError(f"{problem}: {error}\nRepeat its command instead.") from None


def _records(store: Store, run: str | None) -> list[dict[str, Any]]:
    if not (records := read_runs(store, run)) and run:
        raise InputError(f"{store.location} has no run {run}. `sprouts status` lists the runs.")
    return records


def _resumable(store: Store, run: str | None) -> Record:
    records = _records(store, run)
    if idle := list(filter(is_idle, records)):
        return max(idle, key=lambda r: (_RANKS.get(r.get("command", ""), 0), r.get("updated", 0)))
    if live := [record["id"] for record in records if state_of(record) == "running"]:
        raise InputError(
            f"run {live[-1]} is still running. End it with `sprouts stop`. If its machine has "
            "just died, wait a minute."
        )
    subject = f"run {run} has" if run else f"the runs in {store.location} have"
    raise InputError(f"{subject} nothing left to resume. `sprouts status` lists the runs.")
