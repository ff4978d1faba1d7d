import csv
import json
import shutil
from pathlib import Path

import pytest

from sprouts import _kernel, resume, solve, status, verify_store
from sprouts.errors import InputError
from sprouts.storage import ContradictionError, Store

HARD = 57  # Far beyond any test's time limit.


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "sprouts-store")


def published(rules):
    with (Path(__file__).parents[1] / "reference" / "sprouts-starts.csv").open() as file:
        rows = [
            row for row in csv.DictReader(file) if (row["rules"], row["play"]) == (rules, "normal")
        ]
    return {int(row["spots"]): row for row in rows}


@pytest.mark.parametrize(("workers", "threads"), [(0, 1), (0, 2), (2, 1), (2, 2), (1, 4)])
def test_starts_match_the_published_results(local_ray, store, workers, threads):
    results = solve("1-12", workers=workers, threads=threads)
    known = published("standard")
    assert [(r.spots, r.winner) for r in results] == [(n, known[n]["winner"]) for n in range(1, 13)]
    for result in results:
        assert (result.winning_move is not None) == (result.winner == "first")
        if result.winning_move:
            assert result.winning_move in _kernel.children(result.position, True)
    moves = [result.winning_move for result in results if result.winning_move]
    assert {r.winner for r in solve(moves, workers=0)} == {"second"}
    with store.connect() as database:
        stored = database.execute("select spots, winner from starts order by 1").fetchall()
    assert stored == [(r.spots, r.winner) for r in results]
    assert store.database.exists()


@pytest.mark.ray
def test_workers_that_search_between_assignments_store_a_whole_proof(cli, store):
    done = cli("solve", 29, "--nimber", "--workers", 2, "--threads", 4, "--json")
    result = json.loads(done.stdout)
    assert (result["winner"], result["nimber"]) == ("first", 1)
    assert verify_store(store.location, independent=True).passed


def test_no_loop_nimbers_on_ray(local_ray):
    known = {n: int(row["nimber"]) for n, row in published("no-loop").items() if n <= 10}
    results = solve(known, no_loops=True, nimber=True, workers=2)
    assert {r.spots: r.nimber for r in results} == known != {}


def test_results_keep_the_order_and_repeats_asked_for():
    table = solve([5, "!", 2, 5], workers=0).to_arrow()
    assert table["spots"].to_pylist() == [5, None, 2, 5]
    assert table["winner"].to_pylist() == ["first", "second", "second", "first"]


def test_a_later_run_starts_from_the_store():
    solve(12, workers=0)
    solve(12, workers=0)
    solve("0*12+0*12+1", workers=0)
    cold, repeated, related = status()
    assert repeated.children == 0
    assert related.children < cold.children / 10


def test_progress_says_when_the_store_is_still_loading(monkeypatch):
    from sprouts.cli.progress import summary
    from sprouts.pipeline import run
    from sprouts.workers.engines.normal import NormalEngine

    seen, load = [], NormalEngine.load

    def endless_until_seen(engine, store):
        while not seen:
            yield
        yield from load(engine, store)

    monkeypatch.setattr(NormalEngine, "load", endless_until_seen)
    monkeypatch.setattr(run, "_PROGRESS_SECONDS", 0.0)
    solve(14, workers=0, progress=lambda now: now.children and seen.append(now))
    assert "loading the store" in summary(seen[0])
    assert seen[-1].loading == 0
    assert "positions/s" in summary(seen[-1])


def test_a_move_is_proved_even_if_a_stored_nimber_has_lost_its_support(store):
    store.write_facts([{"rules": "standard", "position": "0*9", "lives": 27, "nimber": 1}])
    move = solve(9, workers=0)[0].winning_move
    assert move in _kernel.children("0*9", True)
    assert solve(move, store=store.location + "-fresh", workers=0)[0].winner == "second"


@pytest.mark.parametrize("spots", [2, 3, 7], ids=["loaded", "asked for", "only merged"])
def test_a_contradiction_in_the_store_gives_no_result(store, spots):
    fact = {"rules": "standard", "position": f"0*{spots}", "lives": 3 * spots}
    shards = [store.write_facts([fact | {"nimber": nimber}])[0] for nimber in (0, 1)]
    with pytest.raises(ContradictionError) as caught:
        solve(3, workers=0)
    assert all(shard in str(caught.value) for shard in shards)


def test_little_memory_slows_the_search_and_no_more():
    assert solve(14, workers=0, memory="16MB")[0].winner == "second"


def test_a_stopped_run_is_continued_by_resume_and_by_repeating_it(local_ray, store):
    first = solve([3, HARD], workers=0, time_limit=2, seed=7)
    assert (first.stopped, [r.winner for r in first]) == ("the time limit", ["first", None])
    (before,) = status()
    assert (before.state, before.solved, before.total) == ("stopped", 1, 2)
    assert store.blobs(first.run) == ["hints", "targets", "tree"]
    assert before.facts == sum(map(len, store.nimbers("standard"))) > 0

    assert solve([3, HARD], workers=0, time_limit=1, seed=7).run == first.run
    again = resume(time_limit=1)
    assert (again.run, [r.spots for r in again]) == (first.run, [3, HARD])
    (after,) = status()
    assert after.children > before.children
    assert after.open[0].seconds > before.open[0].seconds
    assert store.read_run(first.run)["settings"]["seed"] == 7


def test_resume_explains_why_there_is_nothing_to_do():
    with pytest.raises(InputError):
        resume()
    run = solve(2, workers=0).run
    with pytest.raises(InputError, match="nothing left to resume"):
        resume(run)
    with pytest.raises(InputError, match="has no run"):
        resume("20200101-000000-abcdef")


def test_a_live_run_is_not_resumed():
    def meddle(_):
        assert status()[0].state == "running"
        resume()

    with pytest.raises(InputError, match="still running"):
        solve(HARD, workers=0, progress=meddle)
    assert status()[0].state == "failed"


def test_a_long_run_merges_as_it_goes(store):
    def stop_once_merged(_):
        if store.database.exists():
            raise TimeoutError

    with pytest.raises(TimeoutError):
        solve(HARD, workers=0, checkpoint=0.3, time_limit=60, progress=stop_once_merged)


def test_a_store_that_is_away_for_a_while_loses_nothing(store, caplog):
    drafts = Path(store.location, "drafts")

    def outage(_):
        if drafts.is_dir() and "carries on" not in caplog.text:
            shutil.rmtree(drafts)
            drafts.touch()  # Now no file can be published.
        elif drafts.is_file() and "carries on" in caplog.text:
            drafts.unlink()
            raise TimeoutError

    with pytest.raises(TimeoutError):
        solve(HARD, workers=0, checkpoint=0.3, time_limit=60, progress=outage)
    assert status()[0].facts == sum(map(len, store.nimbers("standard"))) > 0
