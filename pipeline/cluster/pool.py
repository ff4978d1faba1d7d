"""Workers on Ray: start them, notice when they die or freeze, and replace them."""

import logging
import pickle
import time
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import ray
from ray.exceptions import ActorUnschedulableError, RayError, RayTaskError

from sprouts.errors import SproutsError
from sprouts.pipeline.cluster.nodes import Node, explain_loss, live_nodes
from sprouts.pipeline.cluster.placement import Demand, Place, filling
from sprouts.pipeline.driver import Event, Joined, Left, Reported
from sprouts.storage import ContradictionError
from sprouts.workers.actor import Recipe, actor_class, release
from sprouts.workers.outline import Outline
from sprouts.workers.protocol import Assignment, Key, Report

SILENCE = 20.0  # Seconds past its slices after which a worker's tasks go to others.
_GIVE_UP = 600.0  # And after which it is replaced. Reading a huge store can take minutes.
_LOOK_AROUND = 2.0
_HEALTHY_ASSIGNMENTS = 20
_HEARING = 5.0  # Seconds for a worker to acknowledge an early stop.
_HINTS_PATIENCE = 2.0

log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Member:
    actor: Any
    place: Place
    calls: deque[Any]  # Unanswered, oldest first.
    number: int | None = None  # None while it is starting or silent.
    node: str | None = None  # None while it is starting.
    memory: int = 0
    assignments: int = 0
    due: float = float("inf")


class RayPool:
    """One in each of `places`. With None they fill the cluster, which is asked to grow.

    Those have `threads` each, or with None as many as suit their node. `keys` are for the store.
    """

    def __init__(
        self,
        recipe: Recipe,
        numbers: Iterator[int],
        places: Sequence[Place] | None,
        threads: int | None,
        keys: dict[str, str],
    ) -> None:
        self._recipe, self._numbers, self._keys = recipe, numbers, keys
        self._places, self._threads = places, threads
        self._release = release()
        self._actor = actor_class()
        self._demand = Demand()
        self._nodes: dict[str, Node] = {}
        self._members: list[_Member] = []
        self._numbered: dict[int, _Member] = {}
        self._oldest: dict[Any, _Member] = {}  # Each member's oldest call.
        self._outline: Any = None
        self._finishing: dict[Any, Any] = {}  # Each worker's last call, by its acknowledgement.
        self._next_look = 0.0
        self._early_deaths = 0
        self.lost = 0

    @property
    def waiting(self) -> int:
        return sum(member.node is None for member in self._members)

    def ask_outline(self, worker: int, keys: Sequence[Key], further: int) -> None:
        self._outline = self._numbered[worker].actor.outline.remote(keys, further)

    def take_outline(self) -> Outline | None:
        call = self._outline
        if not (call and _done([call], 0)):
            return None
        self._outline = None
        try:
            outline: Outline = ray.get(call)
        except RayError as error:
            # A contradiction may show only once. The worker's next assignment reports the rest.
            if isinstance(error, RayTaskError) and isinstance(error.cause, ContradictionError):
                raise error.cause from None
            return Outline({}, 0.0)
        return outline

    def publish(self, news: bytes) -> object:
        # Ray then sends one copy to each node, not to each worker.
        return ray.put(news)

    def send(self, worker: int, assignment: Assignment, news: Sequence[object]) -> None:
        member = self._numbered[worker]
        member.calls.append(member.actor.work.remote(pickle.dumps(assignment), *news))
        member.due = min(member.due, time.monotonic() + 2 * assignment.seconds + SILENCE)
        self._oldest[member.calls[0]] = member

    def poll(self, timeout: float) -> list[Event]:
        events: list[Event] = []
        if not self._oldest:
            time.sleep(timeout)
        elif ready := ray.wait(calls := list(self._oldest), timeout=timeout)[0]:
            if len(calls) > 8:  # Each wait costs time in proportion to the workers.
                ready = ray.wait(calls, num_returns=len(calls), timeout=0)[0]
            for call in ready:
                events += self._answer(self._oldest.pop(call))
        if time.monotonic() >= self._next_look:
            events += self._look_around()
        return events

    def _answer(self, member: _Member) -> list[Event]:
        try:
            reply = ray.get(member.calls.popleft())
        except RayTaskError as error:
            if not isinstance(error.cause, MemoryError | RayError):
                raise error.cause from None
            return self._replace(member, error.cause)
        except RayError as error:
            return self._replace(member, error)
        if member.node is None:
            member.node, refusal = reply
            if refusal:
                raise SproutsError(
                    f"{refusal}, but the driver has sprouts {self._release}. "
                    "Install the same wheel on every node."
                )
        member.due = float("inf")
        if member.calls:
            self._oldest[member.calls[0]] = member
            member.due = time.monotonic() + SILENCE + 0.003 * len(self._members)
        if member.number is not None:
            member.assignments += 1
            if member.assignments == _HEALTHY_ASSIGNMENTS:
                self._early_deaths = 0
            report: Report = pickle.loads(reply)
            member.memory = report.memory
            return [Reported(member.number, report)]
        if member.calls:
            return []
        member.number = next(self._numbers)
        self._numbered[member.number] = member
        return [Joined.remote(member.number, member.place.threads)]

    def _suspend(self, member: _Member) -> list[Event]:
        number, member.number = member.number, None
        if number is None:
            return []
        del self._numbered[number]
        return [Left(number)]

    def _replace(self, member: _Member, cause: BaseException) -> list[Event]:
        # A place on a node that is dying or being drained never held a worker.
        if not (member.place.node and isinstance(cause, ActorUnschedulableError)):
            self._count_loss(member, cause)
            self._next_look = 0.0
        ray.kill(member.actor)
        self._members.remove(member)
        if member.calls:
            self._oldest.pop(member.calls[0], None)
        return self._suspend(member)

    def _count_loss(self, member: _Member, cause: BaseException) -> None:
        node = member.node or member.place.node or ""
        held = sum(other.memory for other in self._members if other.node == node)
        loss = explain_loss(cause, self._nodes.get(node), held)
        self.lost += 1
        self._early_deaths += member.assignments < _HEALTHY_ASSIGNMENTS
        if self._early_deaths > 3 * len(self._members) + 3:
            raise SproutsError(f"workers keep dying. The last: {loss.reason}.\n{loss.advice}")
        log.warning("warning: a worker was lost, and the run carries on: %s.", loss.reason)

    def _look_around(self) -> list[Event]:
        now = time.monotonic()
        self._next_look = now + _LOOK_AROUND
        events: list[Event] = []
        for member in [member for member in self._members if now > member.due]:
            if ray.wait([member.calls[0]], timeout=0)[0]:
                continue  # The answer is there: the driver was slow, not the worker.
            if now > member.due + _GIVE_UP:
                events += self._replace(member, TimeoutError("it stopped answering"))
            elif member.number is not None:
                log.warning("warning: a worker is silent, so others take over its work.")
                events += self._suspend(member)
        self._nodes = live_nodes() or self._nodes
        self._hire()
        return events

    def _hire(self) -> None:
        places = [member.place for member in self._members]
        wanted = Counter(self._places or filling(self._nodes, self._threads))
        for place in (wanted - Counter(places)).elements():
            recipe = self._recipe._replace(threads=place.threads, neighbours=place.neighbours)
            actor = self._actor.options(**place.options()).remote()
            call = actor.start.remote(self._release, pickle.dumps(recipe), self._keys)
            self._members.append(_Member(actor, place, deque([call])))
            self._oldest[call] = self._members[-1]
        # A worker that waits for cores is a request to an autoscaler already.
        if not self._places and all(member.node and member.calls for member in self._members):
            self._demand.double(places)
        elif self.waiting:
            self._demand.withdraw()

    def stop(self) -> None:
        """Have the workers begin to store their facts. `close` waits for them."""
        self._demand.withdraw()
        for member in self._members:
            if member.node:
                heard = member.actor.stop.remote()
                member.calls.append(member.actor.finish.remote())
                if member.number is not None:
                    self._finishing[heard] = member.calls[-1]

    def close(self, patience: float, early: bool) -> list[Report]:
        """Only workers that acknowledged the stop get all of `patience` to store their facts."""
        last, reports, failure = self._finishing, [], None
        deadline = time.monotonic() + patience
        eldest = next(iter(self._numbered.values()), None) if early else None
        saving = eldest and eldest.actor.save_hints.remote(eldest.calls[-1])
        grace = min(patience, _HEARING if early else SILENCE)
        stored = _done(list(last.values()), grace)
        if len(stored) < len(last) and patience > grace:
            stored = _done([last[heard] for heard in _done(list(last), 0)], patience - grace)
        if late := len(last) - len(stored):
            log.warning("warning: %d workers had no time to store their newest facts.", late)
        if saving:
            _done([saving], min(max(deadline - time.monotonic(), 0), _HINTS_PATIENCE))
        for member in self._members:
            calls = list(member.calls) if member.node else []
            for call in _done(calls, 0):
                try:
                    reports.append(pickle.loads(ray.get(call)))
                except RayTaskError as error:
                    failure = error.cause
                except RayError:
                    self.lost += 1
            ray.kill(member.actor)
        if isinstance(failure, SproutsError):
            raise failure
        return reports


def _done(calls: list[Any], timeout: float) -> list[Any]:
    return ray.wait(calls, num_returns=len(calls), timeout=timeout)[0] if calls else []
