"""Every setting, declared once. Flags beat the environment, which beats the config file."""

import difflib
import os
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from numbers import Integral
from pathlib import Path
from typing import Any

from sprouts.configs.units import format_size, parse_duration, parse_size
from sprouts.errors import InputError
from sprouts.games.notation import target_text
from sprouts.inputs import LONGEST_LINE, FileName, read_text
from sprouts.rules import Variant

LEAST_MEMORY = 16_000_000
_MOST_MEMORY = 1 << 50
_TRUTH = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


def _switch(value: object) -> bool:
    if (truth := _TRUTH.get(str(value).strip().lower())) is None:
        raise InputError(f"{value!r} is neither true nor false.")
    return truth


def _count(least: int, most: int) -> Callable[[object], int]:
    def parse(value: object) -> int:
        text = str(value).strip()
        if not (text.isdecimal() and len(text) < 20 and least <= int(text) <= most):
            raise InputError(f"{value!r} is not a whole number from {least} to {most}.")
        return int(text)

    return parse


def _text(value: object) -> str:
    if not isinstance(value, str | os.PathLike) or not (text := os.fspath(value)).strip():
        raise InputError(f"expected some text, not {value!r}.")
    if "\ufffd" in text or "\0" in text:  # U+FFFD replaces bytes that were not UTF-8.
        raise InputError(f"{value!r} has a character that was not saved as UTF-8.")
    return str(text)


def _targets(value: Any) -> tuple[str, ...]:
    listed = value if isinstance(value, list | tuple | range) else [value]
    if any(isinstance(item, bool) or not isinstance(item, str | Integral) for item in listed):
        raise InputError(f'{value!r} is not a list of targets such as [12, "1-20", "0*2.AB|AB"].')
    return tuple(map(target_text, listed))


def _memory(value: Any) -> int:
    if (size := parse_size(value)) < LEAST_MEMORY:
        raise InputError(f"{value!r} is too little. Give at least {format_size(LEAST_MEMORY)}.")
    if size > _MOST_MEMORY:
        raise InputError(f"{value!r} is more than any machine has. Give the memory of one.")
    return size


@dataclass(frozen=True)
class Settings:
    """Checked settings. Make them with `load_settings`; docs/running.md describes each."""

    targets: tuple[str, ...] = field(default=(), metadata={"parse": _targets})
    no_loops: bool = field(default=False, metadata={"parse": _switch})
    nimber: bool = field(default=False, metadata={"parse": _switch})
    misere: bool = field(default=False, metadata={"parse": _switch})
    lengths: bool = field(default=False, metadata={"parse": _switch})
    store: str = field(default="sprouts-store", metadata={"parse": _text})
    # None: start in this process and move to Ray if the run lasts. 0: never use Ray.
    workers: int | None = field(default=None, metadata={"parse": _count(0, 100_000)})
    # None: 1, unless `workers` is None too; then each node's cores are grouped to suit it.
    threads: int | None = field(default=None, metadata={"parse": _count(1, 1024)})
    address: str | None = field(default=None, metadata={"parse": _text})
    time_limit: float | None = field(default=None, metadata={"parse": parse_duration})
    # Bytes on each machine. None: a share of what the machine has.
    memory: int | None = field(default=None, metadata={"parse": _memory})
    checkpoint: float = field(default=30.0, metadata={"parse": parse_duration})
    # Whether the driver's S3 keys go to the nodes of a cluster.
    send_keys: bool = field(default=True, metadata={"parse": _switch})
    seed: int = field(default=0, metadata={"parse": _count(0, 2**31 - 1)})
    steer: bool = field(default=False, metadata={"parse": _switch})

    @property
    def variant(self) -> Variant:
        return Variant(not self.no_loops, self.misere)

    @property
    def rules(self) -> str:
        return self.variant.rules

    @property
    def play(self) -> str:
        return self.variant.play


_PARSERS: dict[str, Callable[[Any], Any]] = {f.name: f.metadata["parse"] for f in fields(Settings)}


def load_settings(
    config: FileName | None = None, fallback: Settings | None = None, **given: Any
) -> Settings:
    """Combine a TOML file, `SPROUTS_*` variables and arguments, of which None means not given."""
    values = _checked(_read_config(Path(config)), f"{config}: {{}}") if config is not None else {}
    for name in _PARSERS.keys() - {"targets"}:
        if text := os.environ.get(variable := f"SPROUTS_{name.upper()}"):
            values |= _checked({name: text}, variable)
    values |= _checked({k.replace("_", "-"): v for k, v in given.items() if v is not None}, "--{}")
    return replace(fallback or Settings(), **values)


def settings_from(arguments: Mapping[str, Any], **given: Any) -> Settings:
    """`load_settings` for a public function's `locals()`: its `config` and its settings."""
    named = {name: value for name, value in arguments.items() if name in _PARSERS}
    return load_settings(arguments.get("config"), **named | given)


def check_placement(workers: int | None, address: str | None) -> None:
    """Refuse to work both in this process and on a cluster."""
    if workers == 0 and address not in (None, "local"):
        raise InputError("--workers 0 stays in this process, so it cannot go with --address.")


def _checked(values: Mapping[str, object], source: str) -> dict[str, Any]:
    """`source` names where a setting came from, with its key in place of a closing `{}`."""
    checked = {}
    for key, value in values.items():
        name = key.replace("-", "_")
        where = source.removesuffix("{}") + key if source.endswith("{}") else source
        if name not in _PARSERS:
            close = difflib.get_close_matches(name, _PARSERS, n=1)
            hint = f"Did you mean {close[0]}?" if close else f"Use one of {', '.join(_PARSERS)}."
            raise InputError(f"{where}: unknown setting. {hint}")
        try:
            checked[name] = _PARSERS[name](value)
        except InputError as error:
            raise InputError(f"{where}: {error}") from None
    return checked


def _read_config(path: Path) -> dict[str, Any]:
    text = read_text(path, LONGEST_LINE)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:  # Also a huge number, or brackets nested deep.
        hint = 'Text needs quotes, as in memory = "8GB".'
        raise InputError(f"{path} is not valid TOML: {error}. {hint}") from None
