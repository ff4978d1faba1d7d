"""Decide what each worker searches next. Plain logic: no Ray, no clock and no game.

Workers that mark where they are can search a goal `together`, and divide it among themselves.
Otherwise the driver splits it. Leaves then stay as high in the tree as they can, since the kernel
searches a subtree better than the driver does: one is split only for a worker with nowhere to go.
"""

import itertools
import math
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sprouts.pipeline.selection import free_leaf
from sprouts.pipeline.tree import Node, Tree
from sprouts.workers.protocol import Answer, Assignment, Finding, Key, Report, Task

RIPE = 2.0  # Slices that a leaf is searched for before it is worth splitting.
STALE = 8.0  # Slices of work under a node before its parts are listed again.
_OPEN_GOALS = 1024  # Goals that share the time; the rest wait their turn.
_DEAREST = 16.0  # No goal counts as more than this many times as dear as the cheapest.
_JOINING = 8.0  # How far behind a goal must be for a worker to join another one in it.
_LEAST_FILL, _MOST_FILL = 4, 512


class _Lease(NamedTuple):
    """An assignment that a worker holds."""

    path: list[Node]  # From the goal down to the leaves' parent.
    leaves: list[Node]
    confirm: list[Node]


class Scheduler:
    """A worker may hold several assignments, and reports on them in order.

    A `steered` search works far below its goal, whose estimate says little, so all get equal time.
    """

    def __init__(
        self,
        goals: Iterable[Key],
        most_nodes: int = 100_000,
        *,
        together: bool = False,
        steered: bool = False,
    ) -> None:
        self.tree = Tree(goals)
        self.together = together
        self.steered = steered
        self.answers: dict[Key, Answer] = {}
        self.starved = False  # Some worker found nothing to do.
        self._most_nodes = most_nodes
        self._prune_at = most_nodes
        self._leases: defaultdict[int, deque[_Lease]] = defaultdict(deque)
        self._moves_left: dict[Key, int] = {}
        self._fill = _LEAST_FILL  # Untried leaves that it takes to fill a slice.
        self._assignments = 0
        self._joined: dict[int, Node] = {}  # By worker.

    @property
    def done(self) -> bool:
        return not self.tree.goals

    @property
    def busy_workers(self) -> int:
        return len(self._leases)

    def restore(self, saved: bytes) -> None:
        self.tree.restore(saved)
        if self.together:
            self.tree.prune(0)  # It may have been saved by a release that split these goals.

    def assign(self, worker: int, seconds: float, *, must: bool = False) -> Assignment | None:
        """A worker's next assignment. If there is no work: None, or with `must` an empty one."""
        path, leaves = self._select(worker, seconds)
        confirm, self.tree.unconfirmed = self.tree.unconfirmed, []
        if not (leaves or confirm or must):
            return None
        self._assignments += 1
        assignment = Assignment(seconds, [Task(node.key) for node in confirm])
        assignment.rivals = bool(path) and path[-1].choice
        for leaf in leaves:
            ripe = leaf.spent - leaf.looked >= seconds * (
                RIPE * 2**leaf.doubts - RIPE * self.starved
            )
            split = ripe and (leaf.wanted or self.starved) and not self.together
            assignment.tasks.append(Task(leaf.key, leaf.spent, leaf.goal, split))
        for node in path:
            # Facts from elsewhere may have settled it, or one of its parts.
            if not node.goal and node.spent - node.looked > max(STALE * seconds, node.spent / 8):
                node.looked = node.spent
                assignment.look.append(Task(node.key, split=True))
        for node in path + leaves:
            node.busy[worker] = node.busy.get(worker, 0) + 1
            node.visited, node.ranked = self._assignments, None
        self._leases[worker].append(_Lease(path, leaves, confirm))
        return assignment

    def receive(self, worker: int, report: Report) -> dict[Key, float]:
        """Take the report on a worker's oldest assignment. Returns the seconds spent by goal."""
        path, leaves, confirm = self._release(worker)
        findings = {finding.key: finding for finding in report.findings}
        for node in confirm:
            if found := findings.get(node.key):
                node.believe(found.estimate)
                node.searchers.add(worker)
            else:
                self.tree.unconfirmed.append(node)
        spent = {leaf.key: findings[leaf.key].seconds for leaf in leaves if leaf.key in findings}
        total = sum(spent.values())
        for leaf in leaves:
            if found := findings.get(leaf.key):
                self._update(leaf, found, worker)
        for node in reversed(path):
            node.spent += total
            node.searchers.add(worker)
            if node.parts is not None and (found := findings.get(node.key)):
                self._update(node, found, worker)
            self.tree.back_up(node)
        if len(leaves) >= self._fill and all(leaf.settled for leaf in leaves):
            self._fill = min(2 * self._fill, _MOST_FILL)
        elif total and not any(leaf.settled for leaf in leaves):
            self._fill = max(self._fill // 2, _LEAST_FILL)
        if len(self.tree.nodes) > self._prune_at:
            self.tree.prune(self._most_nodes // 2)
            self._prune_at = max(self._most_nodes, 2 * len(self.tree.nodes))
        return {path[0].key: total} if path else spent

    def dismiss(self, worker: int) -> None:
        """Free whatever a lost worker held."""
        while worker in self._leases:
            self.tree.unconfirmed += self._release(worker).confirm
        self._joined.pop(worker, None)

    def moves_left(self, goal: Key) -> int | None:
        """How many options are still to be refuted at the first choice under a goal."""
        node = self.tree.goals[goal]
        while node.parts and not node.choice:
            node = max(node.parts, key=lambda part: not part.settled)
        if node.parts:
            self._moves_left[goal] = sum(not part.settled for part in node.parts)
        return self._moves_left.get(goal)

    def _release(self, worker: int) -> _Lease:
        lease = self._leases[worker].popleft()
        if not self._leases[worker]:
            del self._leases[worker]
        for node in lease.path + lease.leaves:
            node.busy[worker] -= 1
            if not node.busy[worker]:
                del node.busy[worker]
        return lease

    def _update(self, node: Node, found: Finding, worker: int) -> None:
        node.spent += found.seconds
        node.searchers.add(worker)
        if node.settled:
            return
        if node.parts is None or found.estimate.settled:
            node.believe(found.estimate)
        if found.answer is not None:
            self.answers[node.key] = found.answer
            del self.tree.goals[node.key]
        if found.moves_left is not None:
            self._moves_left[node.key] = found.moves_left
        if found.split:
            self.tree.split(node, found.split, found.estimate)
            self.tree.back_up(node)

    def _select(self, worker: int, seconds: float) -> tuple[list[Node], list[Node]]:
        """Choose a goal, and under it follow the most promising options."""
        goals = itertools.islice(self.tree.goals.values(), _OPEN_GOALS + 8 * len(self._leases))
        dearest = 1.0 if self.steered else _DEAREST
        ranked = _by_turn(list(goals), worker, self._joined.get(worker), dearest)
        for goal in ranked:
            if found := free_leaf(self.tree, goal, worker):
                return found.path, self._with_siblings(found.parts, worker, seconds)
            if goal.parts or goal.settled:
                continue
            if not goal.others(worker):
                return [], self._with_siblings(itertools.chain([goal], ranked), worker, seconds)
            if self.together:
                self._joined[worker] = goal
                return [], [goal]
            goal.wanted = True
        return [], []

    def _with_siblings(self, ranked: Iterator[Node], worker: int, seconds: float) -> list[Node]:
        """A leaf, and enough of the next best to use the slice if it is soon settled."""
        leaves, room = [], seconds
        for node in ranked:
            if node.parts or node.settled or node.others(worker):
                continue
            leaves.append(node)
            # What the worker already holds will often be settled before this assignment begins.
            room -= max(node.spent, 0 if node.busy else seconds / self._fill)
            if room <= 1e-9 or self.starved:
                break
        return leaves


def _by_turn(goals: list[Node], worker: int, joined: Node | None, dearest: float) -> Iterator[Node]:
    """Goals share the time by the inverse square of their estimates, so cheap ones end first.

    None is left out, since estimates err and one goal's facts often settle another. The n-th goal
    counts as n times as dear: goals come smallest first, and a small one's facts serve the rest.
    A worker prefers the goal where it last `joined` others, since its threads can carry on there.
    """
    costs = {g: n * g.size for n, g in enumerate(goals, 1) if g.spent}
    cheapest = min(filter(None, costs.values()), default=1.0)

    def turn(goal: Node) -> tuple[float, int]:
        others = goal.others(worker)
        lag = min(max(costs.get(goal, 0.0) / cheapest, 1.0), dearest) ** 2
        if others and not goal.spent:
            return math.inf, others  # It may be settled by the first report.
        if others:
            move = _JOINING if goal is joined else 1.5 * _JOINING
        else:
            move = 1 if worker in goal.searchers else 2
        return goal.spent * lag * move, others

    return iter(sorted(goals, key=turn))
