"""Flags that several commands share."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from sprouts import configs
from sprouts.errors import InputError
from sprouts.rows import Format

Command = Callable[..., None]
Given = dict[str, Any]  # Settings by name, for `settings`. None where the flag was left out.

# What every long command takes, then what one that uses workers takes, then one that searches.
RUN = ("store", "config", "time_limit", "memory")
SPREAD = (*RUN, "workers", "address")
SEARCH = (*SPREAD, "threads")

Target = Annotated[
    str | None,
    Argument(
        metavar="TARGET", help="A spot count (5) or a position ('0*2.AB|AB').", show_default=False
    ),
]
Game = Annotated[
    str | None,
    Option(
        "--game",
        metavar="RECORD",
        help="A game in tournament notation: in quotes, or its file; - is standard input.",
    ),
]
From = Annotated[
    Path | None,
    Option("--from", metavar="FILE", help="Read positions from a file; - is standard input."),
]

# Each setting's type, flag, placeholder and help.
_SETTINGS: dict[str, tuple[Any, str, str | None, str]] = {
    "no_loops": (bool, "--no-loops/--loops", None, "Forbid lines from a spot to itself."),
    "misere": (bool, "--misere/--normal", None, "Whoever makes the last move loses."),
    "nimber": (bool, "--nimber/--no-nimber", None, "Also find the exact nimber."),
    "lengths": (bool, "--lengths/--no-lengths", None, "Also find the shortest and longest game."),
    "store": (
        str,
        "--store",
        "DIR",
        "Folder or s3:// address of the results. Default: $SPROUTS_STORE or ./sprouts-store.",
    ),
    "config": (Path, "--config", "FILE.toml", "Read settings from this file."),
    "workers": (
        int,
        "--workers",
        "N",
        "Ray workers; 0 stays in this process. Default: all cores, once a run lasts.",
    ),
    "threads": (
        int,
        "--threads",
        "N",
        "Threads in each worker, sharing one table. Default: to suit each machine.",
    ),
    "address": (str, "--address", "ADDRESS", "Join the Ray cluster at HOST:PORT, or 'auto'."),
    "time_limit": (str, "--time-limit", "TIME", "Stop, resumably, after 90s, 1h30m, 2d..."),
    "memory": (str, "--memory", "SIZE", "Memory to use on each machine, such as 8GB."),
    "checkpoint": (str, "--checkpoint", "TIME", "How often to save the work. Default: 30s."),
    "send_keys": (bool, "--send-keys/--no-send-keys", None, "Pass the S3 keys on to the nodes."),
    "seed": (int, "--seed", "N", "Vary the order of the search, never its results."),
    "steer": (bool, "--steer/--no-steer", None, "Search in a way that suits large new starts."),
}
_FORMAT = Annotated[Format | None, Option("--format", help="How to print rows. Default: table.")]
_JSON = Annotated[bool, Option("--json", help="Print one JSON object a line: --format json.")]


def settings(given: Given, **more: Any) -> configs.settings.Settings:
    return configs.settings.load_settings(**given, **more)


def output(metavar: str, text: str) -> Any:
    return Option("--output", "-o", metavar=metavar, help=text)


def shared(*names: str, **reworded: str) -> Callable[[Command], Command]:
    """Add the flags of these settings to a command, which receives them as `given`.

    A keyword gives a flag other help. A command with a `form` also gets `--format` and `--json`.
    """

    def flag(name: str, annotation: Any, default: object = None) -> inspect.Parameter:
        kind = inspect.Parameter.KEYWORD_ONLY
        return inspect.Parameter(name, kind, default=default, annotation=annotation)

    def setting(name: str) -> inspect.Parameter:
        kind, spelling, metavar, text = _SETTINGS[name]
        option = Option(
            spelling, metavar=metavar, help=reworded.get(name, text), show_default=False
        )
        return flag(name, Annotated[kind | None, option])

    def decorate(function: Command) -> Command:
        own = dict(inspect.signature(function, eval_str=True).parameters)
        del own["given"]
        form = own.pop("form", None)

        def command(*arguments: Any, **flags: Any) -> None:
            given = {name: flags.pop(name, None) for name in names}
            chosen, as_json = flags.pop("chosen", None), flags.pop("as_json", False)
            if as_json and chosen not in (None, Format.json):
                raise InputError(f"--json and --format {chosen} disagree. Give only one.")
            if form:
                unsaid = Format.table if form.default is form.empty else form.default
                flags["form"] = Format.json if as_json else chosen or unsaid
            function(*arguments, **flags, given=given)

        formats = [flag("chosen", _FORMAT), flag("as_json", _JSON, False)] if form else []
        signature = inspect.Signature([*own.values(), *map(setting, names), *formats])
        command.__dict__["__signature__"] = signature  # Typer reads the flags from this.
        command.__name__, command.__doc__ = function.__name__, function.__doc__
        return command

    return decorate
