"""Find the free leaf under a goal that its proof most likely needs.

A lost node needs all its options and a won node only one. So workers spread over the options of
nodes that look lost, and stay together in the best option of nodes that look won.
"""

import heapq
import itertools
from collections.abc import Iterator
from typing import NamedTuple

from sprouts.pipeline.tree import Node, Tree

PATIENCE = 1.5  # As in df-pn, or workers would prove several winning moves side by side.
SECOND = 0.4  # The need for a won node's second option, if it looks as cheap as the first.
SUREST = 0.9  # The most need for the later options of a node that looks lost.
LOST_ODDS = 0.15 / 0.85  # Most nodes are won.
PARITY = 10.0  # A factor on the odds that an option is lost if its node is won, and the reverse.
WORTH_SPLITTING = 1.5  # How much more a taken leaf must be needed than the best free one.


class _Level(NamedTuple):
    """A split node, as one path reaches it."""

    node: Node
    need: float  # The chance that the goal's proof needs it.
    lost: float  # The chance that it is lost, given that.
    ranked: list[tuple[float, Node]]
    above: "_Level | None"

    def path(self) -> list[Node]:
        return [*(self.above.path() if self.above else ()), self.node]

    def need_of(self, rank: int) -> float:
        every = SUREST * self.lost
        return self.need * (every + (1 - every) * self.ranked[rank][0])


class Found(NamedTuple):
    path: list[Node]  # From the goal down to the leaves' parent.
    parts: Iterator[Node]  # A free leaf, and then its later siblings.


class _OutdatedError(Exception):
    """Another path has settled a part of this level's node."""

    def __init__(self, level: _Level) -> None:
        self.level = level


def free_leaf(tree: Tree, goal: Node, worker: int) -> Found | None:
    """Search a split goal best first."""
    while goal.parts:
        try:
            return _best_first(tree, goal, worker)
        except _OutdatedError as outdated:
            for node in reversed(outdated.level.path()):
                tree.back_up(node)
    return None


def _best_first(tree: Tree, goal: Node, worker: int) -> Found | None:
    queue: list[tuple[float, int, _Level, int]] = []
    order = itertools.count()
    seen = {goal}
    taken: list[tuple[float, Node]] = []

    def offer(level: _Level, rank: int) -> None:
        if rank < len(level.ranked):
            heapq.heappush(queue, (-level.need_of(rank), next(order), level, rank))

    def enter(node: Node, need: float, above: _Level | None) -> None:
        if node.ranked is None:
            tree.back_up(node)
            node.ranked = _ranked(node)
        level = _Level(node, need, _chance_lost(node, above), node.ranked, above)
        if node.parts is None:
            raise _OutdatedError(level)
        offer(level, 0)

    enter(goal, 1.0, None)
    found, least = None, 0.0
    while queue and not found:
        minus_need, _, level, rank = heapq.heappop(queue)
        node = level.ranked[rank][1]
        if node.settled:
            raise _OutdatedError(level)
        offer(level, rank + 1)
        if node in seen:
            continue
        seen.add(node)
        if node.parts:
            enter(node, -minus_need, level)
        elif node.others(worker):
            taken.append((-minus_need, node))
        else:
            found = Found(level.path(), (part for _, part in level.ranked[rank:]))
            least = -minus_need * WORTH_SPLITTING
    for need, node in taken:
        node.wanted |= need > least
    return found


def _chance_lost(node: Node, above: _Level | None) -> float:
    if not node.choice:
        return 1 / SUREST  # All its parts are needed.
    odds = LOST_ODDS
    if above and above.node.choice:
        odds *= PARITY ** (1 - 2 * above.lost)
    return odds / (1 + odds)


def _ranked(node: Node) -> list[tuple[float, Node]]:
    """The open parts, best first, each with the need for it if the node is won."""
    parts = [part for part in node.parts or () if not part.settled]
    if not node.choice:
        return [(1.0, part) for part in sorted(parts, key=lambda part: part.size)]
    latest = max([part.visited for part in parts], default=0)
    prices = [
        (p.to_lose / PATIENCE if latest and p.visited == latest else p.to_lose, p) for p in parts
    ]
    best = min([price for price, _ in prices], default=0.0)
    ranked = [(1.0 if price == best else SECOND * best / price, part) for price, part in prices]
    ranked.sort(key=lambda pair: -pair[0])
    return ranked
