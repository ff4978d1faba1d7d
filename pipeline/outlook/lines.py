"""For each open target: the line being tried, its branches, the hardest of them, and the trend.

The driver's tree gives the top of a line. It ends at a leaf, which is the target itself unless that
was split, so a worker that searches the leaf is now and then asked for the rest.
"""

import heapq
import itertools
import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any, Protocol

from sprouts.pipeline.outlook.figures import MOST_WORK, Branch, Step, Trend
from sprouts.pipeline.tree import Node
from sprouts.workers.outline import Outline, next_part
from sprouts.workers.protocol import Estimate, Key, Split

_DEPTH = 5  # Nodes of a line. The first is the goal, whose one part is often its position.
_HARDEST = 3
_SAMPLES = 12
_FIRST_LOOK, _OFTEN = 1.0, 0.5  # Seconds. A short run does without.
_REST = 100  # Times as long as an outline took, so outlines cost one worker under 1% of its time.
_GIVE_UP = 60.0

Sample = dict[str, Any]  # A target's figures at one time, from which its trend is drawn.


class Outliner(Protocol):
    def ask_outline(self, keys: Sequence[Key], further: int, anyone: bool) -> bool:
        """Ask a worker that has just searched the last key, or else `anyone`, if there is one."""

    def take_outline(self) -> Outline | None:
        """The answer, once it has come."""


class Lines:
    """`kept` is what an earlier sitting left in the record, by position."""

    def __init__(self, kept: Mapping[str, Any]) -> None:
        self.kept = dict(kept)
        self._spent: dict[Key, dict[Key, float]] = {}  # By target: seconds under nearby nodes.
        self._looked: dict[Key, float] = {}
        self._asked: tuple[Node, list[Node]] | None = None
        self._due = time.monotonic() + _FIRST_LOOK

    def observe(self, goals: Sequence[Node], workers: Outliner, seconds: float) -> None:
        """Bring the stalest target up to date, if it is time to. `seconds` is the run's age."""
        now = time.monotonic()
        if self._asked and (outline := workers.take_outline()):
            (goal, top), self._asked = self._asked, None
            self._due = now + max(_OFTEN, _REST * outline.seconds)
            if steps := _line(top, outline.splits):
                earlier = self.kept.get(goal.key[0], {}).get("samples", [])
                # A new mapping, since another thread may be writing out the old one.
                self.kept = self.kept | {goal.key[0]: _figures(goal, steps, earlier, seconds)}
        elif now >= self._due:
            self._asked = None
            for goal in sorted(goals, key=lambda goal: self._looked.get(goal.key, 0.0)):
                top = self._top(goal)
                further = _DEPTH - len(top)
                anyone = not further or goal.key not in self._looked
                if goal.spent and workers.ask_outline([node.key for node in top], further, anyone):
                    self._asked, self._due, self._looked[goal.key] = (
                        (goal, top),
                        now + _GIVE_UP,
                        now,
                    )
                    self._spent[goal.key] = {p.key: p.spent for n in top for p in n.parts or ()}
                    break
        self.kept = {p: self.kept[p] for goal in goals if (p := goal.key[0]) in self.kept}

    def _top(self, goal: Node) -> list[Node]:
        """Down the tree, through the open parts that had the most search since the last look."""
        top, before = [goal], self._spent.get(goal.key, {})
        while len(top) < _DEPTH and (parts := [p for p in top[-1].parts or () if not p.settled]):
            top.append(max(parts, key=lambda p: (p.spent - before.get(p.key, 0.0), -p.to_lose)))
        return top


def _line(top: list[Node], listed: Mapping[Key, Split]) -> list[tuple[Step, Split]]:
    """Each step with its open parts. The tree knows more of those than any one worker does."""
    splits = dict(listed)
    for node in top:
        if node.parts:
            parts = [(p.key, Estimate(p.to_lose, p.to_win)) for p in node.parts if not p.settled]
            whole = listed.get(node.key, Split(True, ()))
            total = max(len(node.parts), whole.refuted + len(whole.parts))
            splits[node.key] = Split(node.choice, parts, refuted=total - len(parts))
    keys = [node.key for node in top]
    while len(keys) < _DEPTH and keys[-1] in splits and (key := next_part(splits[keys[-1]])):
        keys.append(key)
    steps = []
    for position, heap in itertools.takewhile(splits.__contains__, keys):
        split = splits[position, heap]
        if split.choice or heap >= 0:  # A goal that only names the couples to settle is no step.
            counts = split.refuted, split.refuted + len(split.parts)
            steps.append((Step(position, max(heap, 0), *counts, is_sum=not split.choice), split))
    return steps


def _claim(steps: list[tuple[Step, Split]]) -> int:
    """The step that the search is trying to prove lost, so that all its branches are needed.

    That is the first position with moves, unless one of them looks the cheaper to prove lost.
    """
    choices = [index for index, (_, split) in enumerate(steps) if split.choice]
    if len(choices) < 2:
        return choices[0] if choices else 0
    estimates = [estimate for _, estimate in steps[choices[0]][1].parts]
    to_win = min((estimate.to_lose for estimate in estimates), default=math.inf)
    return choices[to_win < sum(estimate.to_win for estimate in estimates)]


def _figures(
    goal: Node, steps: list[tuple[Step, Split]], samples: list[Sample], seconds: float
) -> dict[str, Any]:
    step, split = steps[claim := _claim(steps)]
    works = {key: left.to_win if split.choice else min(left) for key, left in split.parts}
    hardest = [
        Branch(position, max(heap, 0), min(works[position, heap], MOST_WORK))
        for position, heap in heapq.nlargest(_HARDEST, works, key=works.__getitem__)
    ]
    now = {
        "seconds": seconds,
        "work": min(goal.to_lose, goal.to_win, MOST_WORK),
        "claim": f"{step.position} {step.heap}",
        "settled": step.settled,
    }
    trend = _trend(samples, now)
    return {
        "line": [asdict(step) for step, _ in steps],
        "claim": claim,
        "hardest": list(map(asdict, hardest)),
        "trend": trend and asdict(trend),
        "samples": _thinned(samples, now),
    }


def _trend(samples: list[Sample], now: Sample) -> Trend | None:
    """Over about the last quarter of the run."""
    if not (earlier := [sample for sample in samples if sample["seconds"] < now["seconds"]]):
        return None
    then = min(earlier, key=lambda sample: abs(sample["seconds"] - 0.75 * now["seconds"]))
    settled = max(now["settled"] - then["settled"], 0) if then["claim"] == now["claim"] else None
    return Trend(now["seconds"] - then["seconds"], settled, then["work"], now["work"])


def _thinned(samples: list[Sample], now: Sample) -> list[Sample]:
    """Samples of the run's second half, evenly spread, so a record stays small for weeks."""
    half = now["seconds"] / 2
    if samples and now["seconds"] - samples[-1]["seconds"] < half / _SAMPLES:
        return samples
    return [*(sample for sample in samples if sample["seconds"] >= half), now]
