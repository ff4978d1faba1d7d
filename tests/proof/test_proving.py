"""`prove` with several targets, from awkward stores, across stops, and with `shrink`."""

import json
import subprocess
from bisect import bisect_left
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pytest

from sprouts import _kernel, _misere, _proof, prove, solve, verify
from sprouts.benchmark.certificate import choose
from sprouts.errors import InputError
from sprouts.games.solver import new_solver
from sprouts.limits import StoppedError
from sprouts.pipeline.run import Run
from sprouts.proof import choosing, shrinking
from sprouts.proof.checkers import Statement
from sprouts.proof.facts import proved_lands
from sprouts.rules import Variant
from sprouts.storage import Store
from sprouts.storage.keys import scheme
from sprouts.storage.keys.cache import KeyCache
from sprouts.workers.engines import stored
from sprouts.workers.engines.facts import facts_batch


def passes(path):
    program = Path(_proof.__file__).with_name("sprouts-check")
    return subprocess.run([program, path], capture_output=True).returncode == 0


def rows_of(path):
    return [line for line in path.read_text().splitlines() if line[0] not in "#["]


@pytest.fixture
def here(tmp_path):
    return {"store": tmp_path / "private-store", "workers": 0}


@pytest.mark.parametrize(("misere", "first"), [(False, {3, 4, 5}), (True, {1, 5, 6})])
def test_one_file_proves_every_target_with_shared_rows_once(tmp_path, here, misere, first):
    path = tmp_path / "all.spr"
    proof = prove(["1-6", 4], path, misere=misere, **here)
    assert [claim.winner == "first" for claim in proof.claims] == [n in first for n in range(1, 7)]
    assert passes(path)
    assert verify(path).claims == proof.claims
    assert len(set(rows_of(path))) == len(rows_of(path)) == proof.rows
    command = f"# command: sprouts prove 1-6 4{' --misere' * misere} --output all.spr\n"
    assert command in path.read_text()
    assert str(tmp_path) not in path.read_text()


def test_the_command_prints_a_record_for_each_claim(cli):
    flags = "--nimber", "--shrink", "0.2s", "--json", "--workers", 0
    done = cli("prove", 3, "12.", "--output", "a.spr", *flags)
    assert "leaked" not in done.stderr
    records = list(map(json.loads, done.stdout.splitlines()))
    assert [(r["position"], r["spots"]) for r in records] == [("0*3", 3), ("12", None)]
    assert records[0]["nimber"] == 1


@pytest.mark.parametrize(("typed", "proved"), [([], [3, 4]), ([5], [5])])
def test_a_config_gives_the_targets_unless_some_are_typed(inline, tmp_path, typed, proved):
    (tmp_path / "run.toml").write_text("targets = ['3-4']\nworkers = 0\n")
    done = inline("prove", *typed, "--config", "run.toml", "--output", "a.spr", "--json")
    assert [json.loads(line)["spots"] for line in done.stdout.splitlines()] == proved


def test_a_read_only_store_is_left_alone(tmp_path, here, monkeypatch, caplog):
    solve(5, **here)
    before = sorted(here["store"].rglob("*"))
    monkeypatch.setattr(Store, "writable", False)
    monkeypatch.setattr(Store, "refresh", lambda *_: None)
    monkeypatch.setattr(Store, "write_facts", None)
    prove(5, tmp_path / "5.spr", **here)
    assert passes(tmp_path / "5.spr")
    assert "nothing is saved" in caplog.text
    assert sorted(here["store"].rglob("*")) == before


def stop_at(monkeypatch, word, count):
    """Stops each sitting at its `count`-th such activity. Returns those seen."""
    seen, poll = [], Run.poll

    def stopping(run, activity=None):
        if activity and activity.startswith(word):
            seen.append(activity)
            if len(seen) % count == 0:
                raise StoppedError("the test")
        poll(run, activity)

    monkeypatch.setattr(Run, "poll", stopping)
    return seen


@pytest.mark.parametrize(("word", "count"), [("choosing", 10), ("tuning", 2)])
def test_short_sittings_finish_a_proof(tmp_path, here, monkeypatch, word, count):
    seen = stop_at(monkeypatch, word, count)
    for _ in range(6):
        try:
            prove(11, tmp_path / "11.spr", **here)
            break
        except StoppedError:
            continue
    assert len(seen) >= count
    assert passes(tmp_path / "11.spr")


def test_a_misere_prover_goes_on_from_its_rows():
    solver, rows, waiting, sittings = _misere.Solver(True, 1 << 26, small=6), None, None, 0
    while waiting != []:
        prover = _misere.Prover(solver, "0*4", True)
        if rows:
            prover.resume(rows, waiting)
        prover.advance(0 if sittings < 5 else 5)
        rows, waiting, sittings = prover.rows(), prover.waiting(), sittings + 1
    checker = _misere.Checker(True, 6)
    for row in rows:
        checker.add(row)
    assert sittings > 1
    assert checker.shows("0*4", True)
    assert not any(map(checker.fault, rows))


def test_shrinking_beats_glop_and_goes_on_from_its_file(tmp_path, here, monkeypatch):
    rounds, one_round = [], shrinking.Shrinker.round

    def counted(shrinker):
        if len(rounds) == 15:
            raise shrinking._TimeUpError
        one_round(shrinker)
        rounds.append(len(shrinker.proof))

    monkeypatch.setattr(shrinking.Shrinker, "round", counted)
    path = tmp_path / "11.spr"
    rows = prove(11, path, shrink="1h", **here).rows
    assert rounds == sorted(rounds, reverse=True)
    assert rows < 113
    assert passes(path)
    assert prove(11, path, shrink="1h", **here).rows <= rows  # With no round at all.

    land, nimber = rows_of(path)[-9].split()
    path.write_text(
        path.read_text().replace(f"\n{land} {nimber}\n", f"\n{land} {int(nimber) ^ 1}\n")
    )
    prove(11, path, shrink="1h", **here)
    assert passes(path)


@pytest.mark.parametrize("flags", [{"shrink": "soon"}, {"shrink": 1, "misere": True}])
def test_a_bad_shrink_is_refused(tmp_path, here, flags):
    with pytest.raises(InputError, match="--shrink"):
        prove(3, tmp_path / "3.spr", **flags, **here)


def solved_under_second_keys():
    """The facts of 19 spots, of which some have another key than their text reads as."""
    solver = new_solver("standard", 1 << 26)
    solver.search("0*19")
    facts = solver.take_facts()
    assert solver.keys(proved_lands(facts).lands) != facts.keys
    return facts


def test_a_proof_is_chosen_from_an_index_without_reading_the_shards(tmp_path, here, monkeypatch):
    facts, store = solved_under_second_keys(), Store(here["store"])
    table = pa.table(facts_batch(facts, "standard")).append_column("nimber", [list(facts.nimbers)])
    [shard] = store.write_facts(table.drop_columns("key"))
    KeyCache(store.files, Variant()).put(
        shard, scheme.keyed(Variant(), table, facts.keys).tobytes()
    )
    monkeypatch.setattr(stored, "_MOST_LOOSE", 0)
    held, load = [], choosing.load_rows

    def loading(run, rows, *more):
        load(run, rows, *more)
        held.append(len(rows))

    monkeypatch.setattr(choosing, "load_rows", loading)
    monkeypatch.setattr(choosing, "cores", lambda: 2)
    stop_at(monkeypatch, "choosing", 35)
    path = tmp_path / "19.spr"
    while not path.exists():
        with suppress(StoppedError):
            prove(19, path, threads=2, **here)
    assert len(held) > 1
    assert max(held) < 10
    assert passes(path)
    assert len(set(rows_of(path))) == len(rows_of(path))


def test_rows_known_only_by_key_give_the_same_descent():
    solver = new_solver("standard", 1 << 26)
    solver.search("0*8")
    facts = solver.take_facts()
    by_text, by_key, proofs = _proof.Rows(True), _proof.Rows(True), []
    by_text.add(*proved_lands(facts))
    by_key.add_keys(facts.keys, facts.nimbers, facts.efforts)
    for rows in (by_text, by_key):
        descent = _proof.Descent(rows, b"", 1, 1 << 26)
        assert descent.begin([("0*8", False)])
        while descent.lives():
            descent.advance(print)
        proofs.append(descent.done())
    assert proofs[0] == proofs[1]
    assert ("0*8", 0) in proofs[0]


@pytest.mark.parametrize("cause", ["rows", "memory"])
def test_a_proof_too_large_to_tune_is_still_weighed(monkeypatch, cause):
    solver = new_solver("standard", 1 << 26)
    solver.search("0*14")
    facts, cover = proved_lands(solver.take_facts()), _proof.Cover
    if cause == "rows":
        monkeypatch.setattr(choosing, "_MOST_TUNED", 10)
        monkeypatch.delattr(_proof, "Cover")
    else:
        monkeypatch.setattr(_proof, "Cover", lambda *given: cover(*given[:4], 1000, 0))
    means = choosing.Means(Variant(), b"", 1, 1 << 26, 0)
    *below, top = choose(lambda: [facts], [Statement("0*14", 0)], means)
    assert top.land == "0*14"
    assert top.burden == pytest.approx(1 + len(below), rel=1e-4)
    assert below[0].burden == 1
    assert all(1 <= row.burden < top.burden for row in below)
    # Only smaller lands can rest below a row.
    lives = [_kernel.lives(row.land) for row in below]
    assert all(
        row.burden <= 1.001 + bisect_left(lives, n) for row, n in zip(below, lives, strict=True)
    )
