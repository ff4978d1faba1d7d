"""`sprouts submit` against a real Ray head on loopback."""

import os
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pytest
from kernel_helpers import until

import sprouts

pytestmark = pytest.mark.ray


def free_ports(count):
    with ExitStack() as stack:
        servers = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [server.getsockname()[1] for server in servers]


def end(process):
    with suppress(psutil.Error):
        for child in psutil.Process(process.pid).children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
    process.kill()
    process.wait()


@pytest.fixture(scope="module")
def url():
    # Not `tmp_path`: Ray's sockets need a short path.
    with (
        tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as home,
        pytest.MonkeyPatch.context() as patch,
    ):
        Path(home, "ray_bootstrap_config.yaml").write_text("{}\n")  # Or Ray probes for clouds.
        patch.setenv("RAY_AUTH_TOKEN", os.urandom(32).hex())
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_USAGE_STATS_REPORT_URL", "http://127.0.0.1:9/")
        names = "port dashboard-port dashboard-agent-listen-port ray-client-server-port".split()  # noqa: SIM905
        ports = dict(zip(names, free_ports(len(names)), strict=True))
        command = ["ray", "start", "--head", "--block", "--num-cpus=1", f"--temp-dir={home}"]
        command += ["--dashboard-host=127.0.0.1", "--object-store-memory=100000000"]
        command += [f"--{name}={port}" for name, port in ports.items()]
        own = {
            "HOME": home,
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "RAY_enable_metrics_collection": "false",
            "RAY_enable_worker_prestart": "false",
            "OPENBLAS_NUM_THREADS": "1",
            "SPROUTS_MISERE": "1",  # A job must not take this up.
        }
        head = subprocess.Popen(command, env=os.environ | own)
        try:
            until(lambda: Path(home, "ray_current_cluster").exists() or head.poll() is not None)
            assert head.poll() is None, "Ray did not start"
            yield f"http://127.0.0.1:{ports['dashboard-port']}"
        finally:
            end(head)


def test_a_followed_job_solves_into_the_store(cli, url, tmp_path, closed_url, monkeypatch):
    monkeypatch.setenv("RAY_ADDRESS", closed_url)  # Ray's client would prefer it.
    (tmp_path / "run.toml").write_text('targets = ["1-6"]\naddress = "auto"\n')
    done = cli("submit", "run.toml", "--address", url, "--store", "my $store", "--follow")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "standard rules, normal play" in done.stdout
    winners = [r.winner for r in sprouts.solve("1-6", store=tmp_path / "my $store", workers=0)]
    assert winners == ["second", "second", "first", "first", "first", "second"]
    assert sprouts.status(store=tmp_path / "my $store")[0].children > 0


def test_a_stopped_job_saves_its_run_and_the_next_continues_it(cli, url, tmp_path):
    store = tmp_path / "sprouts-store"
    (tmp_path / "run.toml").write_text('targets = [57]\nmemory = "300MB"\ncheckpoint = "1s"\n')
    job = cli("submit", "run.toml", "--address", url, "--installed").stdout.strip()
    assert job
    until(lambda: (store / "runs").exists() and any(run.children for run in sprouts.status()))

    assert cli("stop", "--address", url, "--store=elsewhere").stdout == f"{job} is stopped.\n"
    assert "no job of sprouts is running" in cli("stop", "--address", url).stderr
    stopped = cli("submit", "--address", url, "--job", job, "--stop", "--follow")
    assert stopped.returncode == 3, stopped.stderr
    assert "Stopped by SIGTERM" in stopped.stdout
    assert "*** SIGTERM" not in stopped.stdout  # Ray's report of a crash.
    (before,) = sprouts.status()
    assert (before.state, before.reason) == ("stopped", "SIGTERM")

    again = sprouts.submit(tmp_path / "run.toml", address=url)
    until(lambda: sprouts.status()[0].state == "running")
    after = sprouts.stop()  # Through the store.
    assert (after.id, after.reason) == (before.id, "a stop request")
    until(lambda: again.status().exit_status is not None)
    assert again.status().state == "stopped"


def test_a_job_that_fails_says_why(cli, url, tmp_path):
    (tmp_path / "run.toml").write_text("targets = [3]\n")
    done = cli("submit", "run.toml", "--address", url, "--store", "run.toml/store", "--follow")
    assert done.returncode in (1, 2)
    assert "error:" in done.stdout and "run.toml/store" in done.stdout
    assert "failed" in done.stderr


def test_an_unknown_job_is_bad_input(cli, url):
    done = cli("submit", "--address", url, "--job", "no such job")
    assert done.returncode == 2
    assert "has no job 'no such job'" in done.stderr


def test_a_wrong_token_is_named(cli, url, monkeypatch):
    monkeypatch.setenv("RAY_AUTH_TOKEN", "mistyped")
    done = cli("submit", "--address", url, "--job", "any")
    assert done.returncode == 1
    assert "RAY_AUTH_TOKEN" in done.stderr and "Traceback" not in done.stderr


def test_a_head_that_is_down_is_named(cli, closed_url, monkeypatch):
    monkeypatch.setenv("RAY_AUTH_TOKEN", "any")
    done = cli("submit", "--address", closed_url, "--job", "any", "--follow")
    assert done.returncode == 1
    assert f"cannot use the Jobs API at {closed_url}" in done.stderr
