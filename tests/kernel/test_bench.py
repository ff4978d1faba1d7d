"""`sprouts bench`: what it reports, never how fast."""

import json
import sys

import pytest

import sprouts
from sprouts import _kernel
from sprouts.benchmark import cases, report
from sprouts.benchmark.profiling import Tally
from sprouts.benchmark.suite import HELD_OUT, MISERE_HELD_OUT
from sprouts.benchmark.trial import Trial
from sprouts.benchmark.workloads import Workload
from sprouts.cli.bench import _totals
from sprouts.errors import InputError, SproutsError
from sprouts.games.solver import shipped_guide

TUNING_HALF = ["38", "41", "44", "47", "47 53 59", "0*21.ABC|0*15.ABC", "0*32.12"]
TUNING_HALF += ["no-loop 23", "no-loop 25"]
HELD_OUT_HALF = ["40", "43", "46", "0*19.A|0*16.A", "0*30.1.2", "0*33.2"]
HELD_OUT_HALF += ["no-loop 24", "no-loop 26", "no-loop 28"]
SMALL = ["12", "14", "16", "17", "18", "22", "23"]


@pytest.fixture
def unsolved(monkeypatch):
    """Trials that solve nothing. Each takes 2 s, and is cut off if the case is put in the set."""
    cut_off = set()

    def run_trial(load, seed, setup):
        return Trial(seed, None if load.label in cut_off else "first", 2.0, 1, 1, 1, 1, 1)

    monkeypatch.setattr(cases, "run_trial", run_trial)
    return cut_off


def earlier_file(tmp_path, *starts):
    """(spots, seconds, winner) for each, in the JSON that names a case by its spots alone."""
    lines = (
        json.dumps({"spots": n, "rules": "standard", "trials": [{"seconds": s, "winner": w}]})
        for n, s, w in starts
    )
    (path := tmp_path / "earlier.json").write_text("\n".join(lines))
    return path


def stand_in(tmp_path, outcome):
    """A program that answers as spots-solver does, and notes how it was called."""
    program = tmp_path / "spots solver"
    program.write_text(
        f"#!{sys.executable}\nimport sys\n"
        f"print(*sys.argv[1:4], file=open({str(tmp_path / 'calls')!r}, 'a'))\n"
        f"print(sys.argv[1] + '+*0 is {outcome}:')\n"
    )
    program.chmod(0o755)
    return program


def test_counts_repeat_and_recorded_figures_are_called_so(inline):
    first, second = (inline("bench", 12, "--seeds", 2, "--json") for _ in range(2))
    assert "recorded figures" in first.stderr
    one, other = json.loads(first.stdout), json.loads(second.stdout)
    assert one["winner"] == "second"
    assert one["ratio"] == pytest.approx(20.2 / one["seconds"])
    counts = [[trial["children"] for trial in case["trials"]] for case in (one, other)]
    assert counts[0] == counts[1]
    assert len(set(counts[0])) == 2


def test_spots_runs_beside_ours_in_its_sequential_modes(cli, tmp_path):
    done = cli("bench", 5, "--seeds", 1, "--spots-solver", stand_in(tmp_path, "Win"))
    assert "(measured)" in done.stdout
    calls = (tmp_path / "calls").read_text().splitlines()
    assert calls == ["0*5 --algorithm pns", "0*5 --algorithm dfpn"]


def test_a_disagreement_with_spots_is_an_error(tmp_path):
    with pytest.raises(SproutsError, match="disagrees"):
        list(sprouts.bench([5], seeds=1, spots_solver=stand_in(tmp_path, "Loss")))


def test_an_unfinished_start_has_no_winner_no_ratio_and_no_certificate():
    (case,) = sprouts.bench([18], seeds=1, time_limit=0.001, profile=True)
    assert (case.winner, case.ratio, case.cut_off) == (None, None, 1)
    profile = case.trials[0].profile
    assert (profile.rows, profile.facts_per_row) == (None, None)
    assert profile.couples[0].land == "0*18"


@pytest.mark.parametrize(
    ("asked", "labels"),
    [
        ({}, SMALL),
        ({"suite": "small", "held_out": True}, SMALL + HELD_OUT_HALF),
        ({"held_out": True}, SMALL + HELD_OUT_HALF),
        ({"targets": [5], "held_out": True}, ["5", *HELD_OUT_HALF]),
        ({"suite": "tuning"}, TUNING_HALF),
        ({"suite": "held-out"}, HELD_OUT_HALF),
        ({"suite": "large", "held_out": True}, TUNING_HALF + HELD_OUT_HALF),
        (
            {"suite": "misere", "no_loops": True},
            [f"no-loop misere {case}" for case in (15, 16, 17, *MISERE_HELD_OUT["no-loop"])],
        ),
        ({"suite": "tuning", "no_loops": True}, TUNING_HALF[-2:]),
        ({"suite": "tuning", "no_loops": False}, TUNING_HALF[:-2]),
    ],
)
def test_the_cases_of_a_suite(unsolved, asked, labels):
    done = list(sprouts.bench(**asked))
    assert [case.label for case in done] == labels
    assert all(case.held_out == (case.label in HELD_OUT_HALF) for case in done)


def test_the_misere_suite_plays_misere(monkeypatch):
    monkeypatch.setattr("sprouts.benchmark.workloads.MISERE", {"standard": ("0*3",)})
    (case,) = sprouts.bench(suite="misere", seeds=1)
    assert (case.misere, case.winner) == (True, "second")  # The first player wins normal play.


def test_held_out_targets_are_recognised_however_they_are_asked_for(unsolved):
    assert all(_kernel.canonical(p) == p for half in HELD_OUT.values() for p in half)
    done = sprouts.bench(["0*16.B|0*19.B", 24, 34, 41])
    assert [case.half for case in done] == ["held-out", None, None, "tuning"]
    assert Workload("standard", ("0*38", "0*40")).half == "held-out"


def test_each_half_has_its_mean_and_counts_its_cut_off_trials(unsolved):
    unsolved.add("43")
    tuning, held_out = _totals(list(sprouts.bench(suite="large")), True).split("Held-out half:")
    assert "9 cases: 2.000 CPU seconds; 0 of 27 trials cut off" in tuning
    assert "9 cases: at least 2.000 CPU seconds; 3 of 27 trials cut off" in held_out


def test_a_ladder_keeps_its_table(inline):
    done = inline("bench", "--ladder", 9, 8, "0*9+AB|AB+AB|AB", "--seeds", 1, "--json")
    case = json.loads(done.stdout)
    (trial,) = case["trials"]
    # Applegate, Jacobson and Sleator (1991); two equal lands cancel.
    assert [rung["winner"] for rung in trial["rungs"]] == ["first", "second", "first"]
    assert (case["spots"], case["winner"], case["ratio"]) == (None, "first", None)
    children = [rung["children"] for rung in trial["rungs"]]
    assert sum(children) == trial["children"]
    assert children[2] < children[0] / 10


def test_a_ladder_that_stops_between_targets_is_unfinished():
    (case,) = sprouts.bench([3, 4], ladder=True, seeds=1, time_limit=1e-6)
    assert case.winner is None
    assert [rung.winner for rung in case.trials[0].rungs] == ["first"]


def test_a_profile_sets_facts_against_rows_and_each_couple_under_its_asker():
    (case,) = sprouts.bench([14], seeds=1, profile=True)
    (trial,) = case.trials
    profile = trial.profile
    assert 0 < profile.rows < trial.facts
    assert profile.facts_per_row == trial.facts / profile.rows
    top, *below = profile.couples
    assert (top.land, top.share, top.path, top.nimber) == ("0*14", 1, (), 0)
    assert top.in_certificate and below
    for couple in below:
        asker, heap = couple.path[-1]
        reached = {land for move in _kernel.children(asker, True) for land in move.split("+")}
        assert couple.land in reached or (couple.land == asker and couple.heap < heap)
    lines = list(report.profile_lines(case, trial, profile))
    assert lines[2] == "100.0%  lost row  0*14 + *0"
    assert lines[3].index(below[0].land) == lines[2].index("0*14") + 2
    assert json.loads(json.dumps(report.record(case)))["trials"][0]["profile"]["couples"][1]["path"]


def test_a_misere_profile_follows_whole_positions():
    (case,) = sprouts.bench([13], seeds=1, profile=True, misere=True)
    (trial,) = case.trials
    assert (case.label, case.winner) == ("misere 13", "second")
    assert 0 < trial.profile.rows < trial.facts
    top, *below = trial.profile.couples
    assert (top.land, top.share, top.lost, top.nimber) == ("0*13", 1, True, None)
    replies = [couple for couple in below if len(couple.path) == 1]
    assert replies and {couple.lost for couple in replies} == {False}
    assert {couple.land for couple in replies} <= set(_kernel.children("0*13", True))
    assert list(report.profile_lines(case, trial, trial.profile))[2] == "100.0%  lost row  0*13"


def test_misere_is_not_mixed_with_a_suite_of_normal_play():
    with pytest.raises(sprouts.InputError, match="--misere is for named targets"):
        sprouts.bench(suite="tuning", misere=True)


def test_a_couple_gathers_its_cost_from_every_path_and_stands_under_its_chief_asker():
    top, left, right, shared, rare = (("top", 0), ("l", 0), ("r", 1), ("s", 0), ("x", 0))
    tally = Tally()
    tally.add([top, left, shared], 30)
    tally.add([top, right, shared], 40)
    tally.add([top, left], 25)
    tally.add([top, rare], 5)
    tree = [(top, 100, ()), (left, 55, (top,)), (right, 40, (top,)), (shared, 70, (top, right))]
    assert tally.costliest(10, 10) == tree
    assert tally.costliest(2, 10) == [tree[0], *tree[2:]]


def test_a_guide_file_is_what_orders_the_search(tmp_path):
    def children(**guide):
        return next(sprouts.bench([11], seeds=1, **guide)).trials[0].children

    own, other = tmp_path / "own.bin", tmp_path / "other.bin"
    own.write_bytes(shipped := shipped_guide("standard"))
    heading, _, weights = shipped.partition(b"\n")
    other.write_bytes(heading + b"\n" + bytes(len(weights)))
    assert children(guide=own) == children() != children(guide=other)


def test_against_reads_what_json_wrote(inline, tmp_path):
    asked = "bench", "--ladder", 3, "0*2.AB|AB", "--no-loops", "--seeds", 1, "--json"
    (tmp_path / "earlier.json").write_text(first := inline(*asked).stdout)
    done = inline(*asked, "--against", "earlier.json")
    now = json.loads(done.stdout)
    assert now["speedup"] == pytest.approx(json.loads(first)["seconds"] / now["seconds"])
    assert "times as fast as the earlier run" in done.stderr


def test_cut_off_trials_make_a_speed_up_a_bound(unsolved, tmp_path):
    starts = (3, 4, "first"), (4, 16, None), (5, 1, "first"), (6, 2, None)
    unsolved.update({"5", "6"})
    done = list(sprouts.bench(["3-7"], against=earlier_file(tmp_path, *starts)))
    speedups = [row["speed-up"] for row in report.rows(done)]
    assert speedups == ["2.00", ">=8.00", "<=0.50", "?1.00", None]
    (lower,), (neither,) = report.comparison(done[:2]), report.comparison(done[1:3])
    assert "4.00 times as fast as the earlier run (a lower bound" in lower
    assert "no bound" in neither


@pytest.mark.parametrize(
    ("asked", "next_step"),
    [
        ({"suite": "huge"}, "Use one of small, tuning"),
        ({"ladder": True}, "needs targets"),
        ({"seeds": 0}, "at least 1"),
        ({"spots_solver": "absent"}, "Give the path"),
        ({"suite": "large", "spots_solver": "absent"}, "Name one"),
        ({"guide": "absent"}, "Check the name"),
        ({"guide": "empty"}, "sprouts train"),
        ({"guide": "text"}, "sprouts train"),
        ({"guide": "text", "guided": False}, "Leave out --no-guide"),
        ({"guide": "text", "suite": "tuning"}, "Add --loops or --no-loops"),
        ({"against": "absent"}, "Check the name"),
        ({"against": "text"}, "line 1.*--json"),
        ({"against": "earlier.json"}, "none of these cases"),
    ],
)
def test_bad_input_is_refused_before_any_trial(tmp_path, monkeypatch, asked, next_step):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").touch()
    (tmp_path / "text").write_text("12 spots: 0.084 s\n")
    earlier_file(tmp_path, (3, 1, "first"))
    with pytest.raises(InputError, match=next_step):
        sprouts.bench(**asked)


def test_a_bad_position_gives_no_traceback(inline):
    done = inline("bench", "AB|A")
    assert done.returncode == 2
    assert "Traceback" not in done.stderr
