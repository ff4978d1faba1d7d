"""What a run makes of the machines that it is given."""

import os
import subprocess
import sys
from collections import Counter

import pytest

from sprouts import machine
from sprouts.pipeline.cluster.keys import sending_note, variables_for_nodes

GIB = 1 << 30
UNLIMITED = "9223372036854771712"


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        pytest.param(
            "5:cpu,cpuacct:/slurm/job/step\n4:memory:/slurm/job/step\n0::/\n",
            {
                "memory/memory.limit_in_bytes": UNLIMITED,
                "memory/slurm/job/memory.limit_in_bytes": GIB,
                "memory/slurm/job/step/memory.limit_in_bytes": UNLIMITED,
                "memory/slurm/other/memory.limit_in_bytes": 1000,
                "cpu/slurm/job/cpu.cfs_quota_us": 300_000,
                "cpu/slurm/job/cpu.cfs_period_us": 100_000,
                "cpu/slurm/job/step/cpu.cfs_quota_us": -1,
                "cpu/slurm/job/step/cpu.cfs_period_us": 100_000,
            },
            id="version 1 under Slurm",
        ),
        pytest.param(
            "4:memory:/docker/abc\n3:cpu:/docker/abc\n",
            {
                "memory/memory.limit_in_bytes": GIB,
                "cpu/cpu.cfs_quota_us": 300_000,
                "cpu/cpu.cfs_period_us": 100_000,
            },
            id="version 1 in a container",
        ),
        pytest.param(
            "0::/job/step\n",
            {
                "job/memory.max": GIB,
                "job/step/memory.max": "max",
                "job/cpu.max": "max 100000",
                "job/step/cpu.max": "300000 100000",
            },
            id="version 2",
        ),
    ],
)
def test_a_control_group_limits_memory_and_cores(tmp_path, monkeypatch, membership, files):
    for name, text in (files | {"membership": membership.strip()}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr(machine, "_CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "_MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    assert (machine.total_memory(), machine.cores()) == (GIB, 3)


def test_groups_use_every_core_evenly():
    for cores in range(1, 400):
        groups = machine.group_cores(cores)
        assert sum(groups) == cores and max(groups) - min(groups) <= 1
        assert 1 <= min(groups) <= max(groups) <= 32
    assert [machine.group_cores(n) for n in (0, 2, 8, 128)] == [[], [1, 1], [4, 4], [32] * 4]


def test_each_node_is_grouped_by_itself_unless_threads_are_given():
    from sprouts.pipeline.cluster.nodes import Node
    from sprouts.pipeline.cluster.placement import Place, filling

    nodes = {name: Node("", cores, 0) for name, cores in {"head": 0, "a": 5, "b": 96}.items()}
    assert filling(nodes, None) == {Place(2, "a", 2): 1, Place(3, "a", 2): 1, Place(32, "b", 3): 3}
    assert filling(nodes, 4) == Counter({Place(4): 1 + 24})


def test_keys_are_announced_and_can_be_kept_back(monkeypatch):
    monkeypatch.setenv("AWS_REGION", "here")
    assert sending_note(variables_for_nodes("s3://bucket", True)) is None
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "hush")
    sent = variables_for_nodes("s3://bucket", True)
    assert sent["AWS_SECRET_ACCESS_KEY"] == "hush"
    assert "AWS_SECRET_ACCESS_KEY" in sending_note(sent) and "hush" not in sending_note(sent)
    assert variables_for_nodes("s3://bucket", False) == {"AWS_REGION": "here"}
    assert variables_for_nodes("/shared/store", True) == {}


CENSUS_OF_PROCESSES = """
import psutil, sprouts
def progress(run):
    if run.facts:
        titles = [" ".join(p.cmdline()[:2]) for p in psutil.Process().children(recursive=True)]
        print(sum("_worker.py" in t or t.startswith("ray::IDLE") for t in titles), "idle")
        raise SystemExit
sprouts.solve(57, workers=1, threads=4, progress=progress)
"""


@pytest.mark.ray
def test_a_private_ray_starts_under_a_long_tmpdir_with_no_idle_python(tmp_path):
    (scratch := tmp_path / ("scratch-" * 12)).mkdir()
    command = [sys.executable, "-c", CENSUS_OF_PROCESSES]
    variables = os.environ | {"TMPDIR": str(scratch)}
    done = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=300)
    assert done.stdout == "0 idle\n", done.stderr
    assert not list(scratch.iterdir())


def test_a_kill_by_the_memory_monitor_blames_the_run_only_if_it_filled_the_node():
    from sprouts.pipeline.cluster.nodes import Node, explain_loss

    dump = RuntimeError("Task was killed due to the node running low on memory.\n" + "PID\n" * 500)
    node = Node("192.0.2.7", 4, 8_000_000_000)
    small, large = (explain_loss(dump, node, held) for held in (40_000_000, 7_000_000_000))
    assert "192.0.2.7" in small.reason and "PID" not in small.reason + small.advice
    assert "only 40MB" in small.advice and "--memory" not in small.advice
    assert "Lower --memory" in large.advice
