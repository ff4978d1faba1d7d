"""The real scheduler, relay, workers and kernel, with no Ray, under a hostile pool."""

import csv
import itertools
import math
import random
from collections import Counter, deque
from pathlib import Path

import pytest

from sprouts.games.notation import canonical
from sprouts.pipeline.driver import SHORTEST_SLICE, Driver, Joined, Left, Reported
from sprouts.pipeline.relay import Relay
from sprouts.pipeline.scheduler import Scheduler
from sprouts.pipeline.tree import Tree
from sprouts.rules import Variant
from sprouts.workers.engines.normal import NIMBER, WINNER, NormalPlay
from sprouts.workers.protocol import LOST, WON, Estimate, Finding, Report, Split
from sprouts.workers.worker import Worker

REFERENCE = Path(__file__).parents[1] / "reference"


class RoughPool:
    """Workers answer in any order, in tiny slices, and some die with their newest facts."""

    shares = True

    def __init__(self, workers, seed, deaths=0.0, rules="standard", tick=2e-5, threads=1):
        self.random = random.Random(seed)
        self.deaths = deaths
        self.threads = threads
        self.tick = tick  # Seconds for each position, so that a slice is the same on any machine.
        self.game = NormalPlay(Variant.named(rules), 0)
        self.numbers = itertools.count()
        self.workers, self.queues = {}, {}
        self.events = [self.hire() for _ in range(workers)]
        self.most_busy = 0
        self.time = 0.0

    def hire(self):
        number = next(self.numbers)
        engine = self.game.engine(8 << 20, self.threads, 0)
        solver = engine._solver
        if self.threads > 1:
            solver.take_turns(100)

        def couple(key, seconds, search):
            budget = math.ceil(seconds / self.tick)
            if budget and search == solver.pursue:
                solver.pursue(*key, 0)
                solver.advance(budget)
                budget = 0
            found = solver.search(*key, children=budget) if budget else solver.estimate(*key)
            return Estimate(found.to_lose, found.to_win)

        engine._couple = couple
        self.workers[number] = Worker(engine, None, 0, lambda: solver.counts().children * self.tick)
        self.queues[number] = deque()
        return Joined.remote(number, self.threads)

    def now(self):
        return self.time

    def publish(self, news):
        return news

    def send(self, worker, assignment, news):
        self.queues[worker].append((assignment, news))

    def poll(self):
        if self.events:
            return [self.events.pop()]
        busy = [worker for worker, queue in self.queues.items() if queue]
        self.most_busy = max(self.most_busy, len(busy))
        worker = self.random.choice(busy)
        self.time += 0.02 / len(busy)
        if self.random.random() < self.deaths:
            del self.queues[worker], self.workers[worker]
            return [Left(worker), self.hire()]
        self.workers[worker]._engine._solver.advance(self.random.randrange(2000))
        return [Reported(worker, self.workers[worker].work(*self.queues[worker].popleft()))]


def drive(scheduler, pool, steps=50_000, **relay):
    driver = Driver(scheduler, Relay(pool.publish, 1 << 20, 60, **relay), pool)
    for _ in range(steps):
        if not scheduler.done:
            driver.step()
    return driver


@pytest.mark.parametrize("workers", [2, 12])
@pytest.mark.parametrize("together", [False, True])
def test_one_hard_position_keeps_every_worker_busy(workers, together):
    scheduler = Scheduler([("0*12", WINNER)], together=together)
    pool = RoughPool(workers, seed=workers)
    drive(scheduler, pool)
    assert scheduler.answers["0*12", WINNER]["winner"] == "second"
    assert pool.most_busy == workers


@pytest.mark.parametrize(
    ("together", "threads", "pursued"), [(True, 32, True), (True, 3, False), (False, 32, False)]
)
def test_large_workers_report_often_once_they_are_on_their_way(together, threads, pursued):
    pool, sent = RoughPool(2, seed=0, threads=threads), []
    send = pool.send
    pool.send = lambda *message: (sent.append(message[1]), send(*message))
    drive(Scheduler([("0*57", WINNER)], together=together), pool, steps=12)
    first, *_, last = (assignment for assignment in sent if assignment.worker == sent[0].worker)
    assert (first.pursue, last.pursue) == (False, pursued)
    assert first.seconds == SHORTEST_SLICE
    assert not pursued or last.seconds < SHORTEST_SLICE


def test_all_workers_forget_their_estimates_when_the_whole_run_has_done_enough():
    pool = RoughPool(3, seed=0)
    solvers = [worker._engine._solver for worker in pool.workers.values()]
    for solver in solvers:
        solver.advise("0*50", 0, 1e30, 1, 1e6)
    driver = drive(Scheduler([("0*30", WINNER)], together=True), pool, steps=30)
    advised = min(solver.estimate("0*50").to_lose for solver in solvers)
    driver.totals.children += 10**8
    for _ in range(30):
        driver.step()
    assert max(solver.estimate("0*50").to_lose for solver in solvers) < advised / 1000


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("together", "threads"), [(False, 1), (True, 1), (True, 4)])
def test_deaths_lost_news_and_a_tiny_tree_change_no_answer(seed, together, threads):
    goals = {("0*9", NIMBER): 1, ("0*8", NIMBER): 0, (canonical("0*10+0*5+0*3"), NIMBER): 1}
    scheduler = Scheduler(goals, most_nodes=40, together=together)
    drive(scheduler, RoughPool(4, seed, deaths=0.02, threads=threads), rate=100)
    assert {goal: answer["nimber"] for goal, answer in scheduler.answers.items()} == goals


@pytest.mark.parametrize("rules", ["standard", "no-loop"])
@pytest.mark.parametrize("together", [False, True])
def test_reference_nimbers_are_reproduced(rules, together):
    with (REFERENCE / "sprouts-positions.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["rules"] == rules]
    goals = {(canonical(row["position"]), NIMBER): int(row["nimber"]) for row in rows}
    scheduler = Scheduler(goals, together=together)
    drive(scheduler, RoughPool(3, 0, rules=rules))
    assert {goal: answer["nimber"] for goal, answer in scheduler.answers.items()} == goals


def half_done(goal):
    scheduler = Scheduler([goal])
    driver = drive(scheduler, RoughPool(6, 0, tick=2e-4), steps=0)
    while len(scheduler.tree.nodes) < 12:
        driver.step()
    return scheduler.tree


def test_a_saved_tree_comes_back_with_its_estimates():
    tree, restored = half_done(("0*14", WINNER)), Tree([("0*14", WINNER)])
    restored.restore(tree.save())

    def outline(tree):
        return {k: (n.to_lose, n.to_win, len(n.parts or ())) for k, n in tree.nodes.items()}

    assert outline(restored) == outline(tree) != {}


@pytest.mark.parametrize("lie", [LOST, WON], ids=["lost", "won"])
@pytest.mark.parametrize(("start", "winner"), [("0*11", "first"), ("0*12", "second")])
def test_a_lying_checkpoint_cannot_decide_a_value(start, winner, lie):
    tree = half_done((start, WINNER))
    for node in tree.nodes.values():
        if not node.parts:
            node.believe(lie)
    scheduler = Scheduler([(start, WINNER)])
    scheduler.tree.restore(tree.save())
    drive(scheduler, RoughPool(3, 1))
    assert scheduler.answers[start, WINNER]["winner"] == winner


def test_an_unreadable_checkpoint_is_ignored(caplog):
    tree = Tree([("0*3", WINNER)])
    tree.restore(b"junk")
    assert list(tree.goals) == [("0*3", WINNER)]
    assert "ignored" in caplog.text


def test_pruning_bounds_the_tree():
    tree = half_done(("0*14", WINNER))
    for node in (*tree.nodes.values(), *tree.goals.values()):
        node.busy.clear()
    tree.prune(5)
    assert len(tree.nodes) <= 5


def test_the_exchange_relays_to_others_once_and_forgets():
    relay = Relay(bytes, most_bytes=10, keep=60)
    relay.post(0, b"first", 1, now=0)
    assert [relay.collect(worker) for worker in (0, 1, 1)] == [[], [b"first"], []]
    relay.post(1, b"second", 1, now=1)
    assert relay.collect(2) == [b"second"]


@pytest.mark.parametrize(
    ("workers", "threads", "thinned"), [(2, 1, True), (2, 32, False), (64, 4, True)]
)
def test_workers_with_threads_get_more_facts_while_the_network_allows(workers, threads, thinned):
    relay = Relay(bytes, most_bytes=10, keep=60, rate=100)
    for worker in range(workers):
        relay.admit(worker, threads)
        relay.collect(worker)
    for second in range(1, 4 * workers):
        relay.post(0, b"", 200, now=second)
    assert bool(relay.least_effort) == thinned


@pytest.mark.parametrize(("workers", "thinned"), [(15, False), (16, True)])
def test_a_large_cluster_begins_with_costly_facts_only_and_gets_all_if_they_are_few(
    workers, thinned
):
    relay = Relay(bytes, most_bytes=10, keep=60)
    for worker in range(workers):
        relay.admit(worker, 32)
        relay.collect(worker)
    assert bool(relay.least_effort) == thinned
    for second in range(1, 8 * workers):
        relay.post(0, b"", 1, now=second)
    assert relay.least_effort == 0


def test_neither_the_clocks_age_nor_a_long_load_lowers_the_first_threshold():
    relay = Relay(bytes, most_bytes=10, keep=60, rate=100)
    for worker in range(2):
        relay.admit(worker, 256)
        relay.collect(worker)
    first = relay.least_effort
    for second in range(100):
        relay.post(0, b"", 0, now=1e6 + second, loading=True)
    for second in range(100, 107):
        relay.post(0, b"", 300, now=1e6 + second)
    assert relay.least_effort == first > 0


def test_a_large_batch_is_published_once_for_several_receivers():
    relay = Relay(len, most_bytes=1 << 20, keep=60)
    for worker in range(3):
        relay.collect(worker)
    relay.post(0, bytes(200_000), 1, now=0)
    assert [relay.collect(worker) for worker in range(3)] == [[], [200_000], [200_000]]


def test_a_worker_that_runs_out_of_work_still_hears_of_a_checkpoint(monkeypatch):
    pool, scheduler = RoughPool(1, 0), Scheduler([("0*30", WINNER)])
    driver = Driver(scheduler, Relay(pool.publish, 1 << 20, keep=1), pool)
    driver.step()
    driver.flush()
    monkeypatch.setattr(scheduler, "_select", lambda *_: ([], []))
    for _ in range(len(pool.queues[0])):
        driver.step()
    assert [assignment.flush for assignment, _ in pool.queues[0]] == [True]


def turns(scheduler, estimates, assignments):
    """The leaf that each assignment searches, when no search ever changes its leaf's estimate."""
    searched = []
    for _ in range(assignments):
        key = scheduler.assign(0, 1.0).tasks[0].key
        scheduler.receive(0, Report([Finding(key, estimates[key], 1.0)], children=100))
        searched.append(key[0])
    return searched


def test_the_cheaper_goal_gets_more_of_the_time_but_none_starves():
    costs = {"hopeless": 1e25, "dear": 300, "cheap": 100}
    estimates = {(name, WINNER): Estimate(cost, 5 * cost) for name, cost in costs.items()}
    searched = turns(Scheduler(estimates), estimates, 1000)
    shares = Counter(searched)
    assert shares["cheap"] > 3 * shares["dear"] > 9 * shares["hopeless"]
    assert set(searched[500:]) == set(costs)


def test_a_tree_that_split_a_goal_is_resumed_by_workers_that_search_together(caplog):
    goal = ("0*12", WINNER)
    tree, scheduler = half_done(goal), Scheduler([goal], together=True)
    scheduler.restore(tree.save())
    assert scheduler.tree.goals[goal].spent == tree.goals[goal].spent > 0
    assert not scheduler.tree.nodes
    assert not caplog.text
    drive(scheduler, RoughPool(3, 1))
    assert scheduler.answers[goal]["winner"] == "second"


def test_workers_take_a_goal_each_before_they_search_one_together():
    goals = [("a", WINNER), ("b", WINNER)]
    scheduler = Scheduler(goals, together=True)
    given = []
    for worker in range(12):
        tasks = scheduler.assign(worker, 1.0).tasks
        scheduler.receive(worker, Report([Finding(t.key, Estimate(9, 9), 1.0) for t in tasks]))
        given.append(scheduler.assign(worker, 1.0).tasks[0])
    assert {task.key for task in given[:2]} == {task.key for task in given[2:]} == set(goals)
    assert not any(task.split for task in given)


def test_workers_stay_together_in_the_best_option_of_a_split_node():
    goal, even = ("goal", WINNER), Estimate(10, 10)
    scheduler = Scheduler([goal])
    scheduler.starved = True  # One leaf to an assignment.
    tree = scheduler.tree
    options = [(("best", 0), even), (("other", 0), Estimate(30, 10))]
    tree.split(tree.goals[goal], Split(True, options), even)
    replies = [(("reply 1", 0), even), (("reply 2", 0), Estimate(20, 10))]
    tree.split(tree.nodes["best", 0], Split(True, replies), even)
    given = [scheduler.assign(worker, 1.0).tasks[0].key[0] for worker in range(2)]
    assert given == ["reply 1", "reply 2"]


def test_steered_goals_get_equal_time():
    costs = {"hopeless": 1e25, "dear": 300, "cheap": 100}
    estimates = {(name, WINNER): Estimate(cost, 5 * cost) for name, cost in costs.items()}
    searched = turns(Scheduler(estimates, steered=True), estimates, 300)
    assert Counter(searched) == dict.fromkeys(costs, 100)
