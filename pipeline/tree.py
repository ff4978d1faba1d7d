"""The top of the proof tree. It only orders the work, and never decides a value."""

import json
import logging
import math
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field

from sprouts.workers.protocol import LOST, WON, Estimate, Key, Split

_FORMAT = 1
_LARGE = 1e300  # Sums stay finite, since infinity means settled.

log = logging.getLogger(__name__)


@dataclass(slots=True, eq=False)
class Node:
    key: Key
    to_lose: float = 1.0
    to_win: float = 1.0
    parts: "list[Node] | None" = None  # None for a leaf, which a worker searches whole.
    choice: bool = False  # Its parts are its options; see `Split`.
    # Without `choice`: the work left once the parts are settled.
    base: tuple[float, float] = (0.0, 0.0)
    goal: bool = False
    spent: float = 0.0  # Seconds of search, here and below.
    looked: float = 0.0  # `spent` when a worker last listed its parts, or it became a leaf.
    searchers: set[int] = field(default_factory=set)  # Workers whose tables know it.
    busy: dict[int, int] = field(default_factory=dict)  # Assignments here or below, by worker.
    wanted: bool = False  # Another worker would like to help, so it should be split.
    doubts: int = 0  # Times that its parts seemed to settle it, and a worker had to confirm that.
    visited: int = 0  # The number of the latest assignment at or below it.
    ranked: "list[tuple[float, Node]] | None" = None  # Kept by `selection` until it changes.

    @property
    def settled(self) -> bool:
        return not (self.to_lose and self.to_win)

    @property
    def size(self) -> float:
        """The work left to settle it either way."""
        return min(self.to_lose, self.to_win)

    def others(self, worker: int) -> int:
        """How many other workers are here or below."""
        return len(self.busy) - (worker in self.busy)

    def believe(self, estimate: Estimate) -> None:
        self.to_lose, self.to_win = estimate
        if estimate.settled:
            self.parts = self.ranked = None


class Tree:
    """Nodes by key, so that two paths to one question share the work."""

    def __init__(self, goals: Iterable[Key]) -> None:
        self.goals = {key: Node(key, goal=True) for key in goals}  # Only those still open.
        self.nodes: dict[Key, Node] = {}
        self.unconfirmed: list[Node] = []  # Thought lost; a worker has yet to make that a fact.

    def split(self, node: Node, split: Split, whole: Estimate) -> None:
        """Adopt a worker's list of parts, and its price for the `whole` node."""
        # If the parts seemed to settle the node and the worker disagrees, then facts were lost.
        distrust = node.parts is None and (node.doubts or not split.choice)
        parts = []
        for key, estimate in dict(split.parts).items():
            part = self.nodes.get(key)
            if part is None:
                part = self.nodes[key] = Node(key, *estimate)
            elif estimate.settled or (distrust if part.settled else not part.spent):
                part.believe(estimate)
            parts.append(part)
        node.ranked = None
        if not split.choice:
            needed = sum(min(estimate) for _, estimate in split.parts)
            node.base = max(whole.to_lose - needed, 0.0), max(whole.to_win - needed, 0.0)
        node.parts, node.choice, node.wanted, node.looked = parts, split.choice, False, node.spent

    def back_up(self, node: Node) -> None:
        """Recompute a node from its parts."""
        node.ranked = None
        if node.parts is None:
            return
        if node.choice:
            to_lose = min(sum([part.to_win for part in node.parts]), _LARGE)
            to_win = min([part.to_lose for part in node.parts], default=math.inf)
        elif needed := sum([part.size for part in node.parts]):
            to_lose, to_win = node.base[0] + needed, node.base[1] + needed
        else:
            to_lose = to_win = 0.0
        if to_lose and to_win:
            node.to_lose, node.to_win = to_lose, to_win
            return
        node.parts, node.looked = None, node.spent
        if node.choice:
            node.doubts += 1
            if not node.goal:
                node.believe(WON if to_lose else LOST)
                if not to_lose:
                    self.unconfirmed.append(node)

    def prune(self, limit: int) -> None:
        """Forget what no goal needs, then the longest unvisited parts, down to `limit` nodes."""
        self._sweep()
        while len(self.nodes) > limit:
            inner = [n for n in (*self.nodes.values(), *self.goals.values()) if n.parts]
            resting = sorted((n for n in inner if not n.busy), key=lambda node: node.visited)
            if not resting:
                return
            for node in resting[: len(resting) // 4 + 1]:
                node.parts = node.ranked = None
            self._sweep()

    def _sweep(self) -> None:
        self.nodes = {}
        reached = list(self.goals.values())
        while reached:
            for part in reached.pop().parts or ():
                if part.key not in self.nodes:
                    self.nodes[part.key] = part
                    reached.append(part)

    def save(self) -> bytes:
        self._sweep()
        kept = [n for n in (*self.goals.values(), *self.nodes.values()) if n.spent or not n.goal]
        rows = [
            (n.key, n.to_lose, n.to_win, n.spent, n.choice, n.base, [p.key for p in n.parts or ()])
            for n in kept
        ]
        state = {"format": _FORMAT, "nodes": rows}
        return zlib.compress(json.dumps(state).encode(), 1)

    def restore(self, saved: bytes) -> None:
        """Load a saved tree. If it is unreadable, start without it: the facts are in the store."""
        try:
            state = json.loads(zlib.decompress(saved))
            if state["format"] != _FORMAT:
                raise ValueError("it has another format")
            nodes = {}
            for (text, number), to_lose, to_win, spent, choice, base, _ in state["nodes"]:
                node = nodes[text, number] = Node((text, number), to_lose, to_win, choice=choice)
                node.base, node.spent, node.looked = (base[0], base[1]), spent, spent
            for key, *_, parts in state["nodes"]:
                nodes[tuple(key)].parts = [nodes[tuple(part)] for part in parts] or None
        except (zlib.error, ValueError, LookupError, TypeError) as error:
            log.warning("warning: the saved search tree is ignored (%s); no fact is lost.", error)
            return
        for key in self.goals.keys() & nodes.keys():
            self.goals[key] = nodes[key]
            nodes[key].goal = True
        self._sweep()
