"""The line that a worker would search next, as a chain of splits."""

from collections.abc import Sequence
from typing import NamedTuple

from sprouts.workers.protocol import Engine, Key, Split


class Outline(NamedTuple):
    splits: dict[Key, Split]
    seconds: float  # What it cost the worker.


def next_part(split: Split) -> Key | None:
    """The open part that df-pn would enter."""
    handicaps = dict(enumerate(split.handicaps))
    costs = {
        key: estimate.to_lose * handicaps.get(index, 1.0) if split.choice else min(estimate)
        for index, (key, estimate) in enumerate(split.parts)
        if not estimate.settled
    }
    return min(costs, key=costs.__getitem__, default=None)


def splits_along(engine: Engine, keys: Sequence[Key], further: int) -> dict[Key, Split]:
    """Those of `keys`, and of up to `further` nodes on the line below the last."""
    splits = {key: split for key in keys if (split := engine.split(key))}
    last = splits.get(keys[-1])
    for _ in range(further):
        if not (last and (key := next_part(last)) and (last := engine.split(key))):
            break
        splits[key] = last
    return splits
