"""What travels with a job, and what the head says when it cannot run it. No Ray is started."""

import json
import re
import select
import socket
import subprocess
import sys
import tomllib
import zipfile
from dataclasses import replace
from pathlib import Path

import lazy_loader
import pytest

from sprouts.configs.settings import load_settings
from sprouts.errors import InputError
from sprouts.pipeline.cluster import launch
from sprouts.pipeline.cluster.bundle import write_bundle
from sprouts.pipeline.cluster.jobs import submit

ROOT = Path(__file__).parents[2]


def unpacked(folder, settings, installed):
    write_bundle(folder / "job.zip", settings, installed)
    zipfile.ZipFile(folder / "job.zip").extractall(folder / "job")
    return folder / "job"


def bare_python(folder, *arguments):
    """A Python that sees no installed package."""
    command = [sys.executable, "-S", "-E", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)


def test_the_bundle_holds_the_whole_package(tmp_path):
    job = unpacked(tmp_path, load_settings(), installed=False)
    assert (job / "sprouts" / "trees-no-loop.bin").is_file()
    (job / "lazy_loader").symlink_to(lazy_loader.__path__[0])  # All that `import sprouts` needs.
    done = bare_python(job, "-c", "from sprouts import _kernel as k; print(k.lives('0*4'))")
    assert done.stdout == "12\n", done.stderr
    assert (job / "sprouts/storage/database/tables.sql").is_file()
    for stub in (job / "sprouts").glob("_[!_]*.pyi"):
        assert list(stub.parent.glob(f"{stub.stem}.*.so")), stub


def test_settings_arrive_unchanged(tmp_path, monkeypatch):
    monkeypatch.delenv("SPROUTS_STORE")
    settings = load_settings(
        targets=[3, "0*2.AB|AB"],
        store='/shared/it\'s "$HOME" \\ `x` é 🌱',
        no_loops=True,
        time_limit="1h30m",
        memory="8GiB",
        checkpoint="250ms",
        address="http://head:8265",
    )
    job = unpacked(tmp_path, settings, installed=True)
    assert load_settings(job / launch.SETTINGS) == replace(settings, address=None)
    assert not (job / "sprouts").exists()


def test_a_relative_store_needs_the_submitters_folder_on_the_head(tmp_path, monkeypatch):
    monkeypatch.delenv("SPROUTS_STORE")
    (here := tmp_path / "laptop").mkdir()
    monkeypatch.chdir(here)
    job = unpacked(tmp_path, load_settings(store="results"), installed=True)
    monkeypatch.chdir(tmp_path)
    assert load_settings(job / launch.SETTINGS).store == str(here / "results")
    origin = json.loads((job / launch.ORIGIN).read_text())
    assert launch.obstacle(origin) is None
    here.rmdir()
    assert "which the head does not have" in launch.obstacle(origin)


def test_a_head_without_the_libraries_is_told_what_to_install(tmp_path):
    done = bare_python(unpacked(tmp_path, load_settings(), installed=True), "launch.py")
    assert done.returncode == 1
    assert "pip install 'duckdb>=2.0.1' " in done.stderr
    assert "Traceback" not in done.stderr


def test_a_kernel_for_another_system_is_refused():
    assert launch.obstacle({"kernel": launch.system()}) is None
    problem = launch.obstacle({"kernel": "Python 3.2 on darwin ppc"})
    assert "darwin ppc" in problem and launch.system() in problem and "--installed" in problem


def job_dependencies():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    views = "aiohttp", "pydantic", "shapely", "vl-convert"  # A job draws and serves nothing.
    return [needed for needed in listed if not needed.startswith(views)]


def test_the_launcher_needs_what_the_project_needs():
    least = (re.match(r"([\w-]+).*?>=([\d.]+)", needed).groups() for needed in job_dependencies())
    assert dict(least) == launch.NEEDS


@pytest.mark.parametrize(
    ("config", "given", "message"),
    [
        ("targets = [3]", {"address": None}, "no cluster is named"),
        ("targets = [3]", {"address": "127.0.0.1:6379"}, "not the URL"),
        ("targets = [3]", {"address": "ray://127.0.0.1:10001"}, "not the URL"),
        ("targets = [3]", {"address": "http://127.0.0.1:port"}, "not the URL"),
        ("targets = [3]", {"workers": 0}, "cannot be 0"),
        ("targets = [3]", {"store": "ftp://127.0.0.1/store"}, "s3://"),
        ("threads = 2", {}, "nothing to solve"),
        ("targets = ['0*2.A?']", {}, r"0\*2\.A\?"),
        ("targets = [3]\nmisere = true\nnimber = true", {}, "no nimbers"),
        ("target = [3]", {}, "Did you mean targets"),
    ],
)
def test_bad_input_is_refused_before_anything_is_sent(tmp_path, closed_url, config, given, message):
    (tmp_path / "run.toml").write_text(config)
    with pytest.raises(InputError, match=message):
        submit(tmp_path / "run.toml", **{"address": closed_url} | given)


@pytest.mark.parametrize("arguments", [[], ["--stop"], ["a.toml", "--stop"], ["a.toml", "--job=x"]])
def test_the_command_takes_a_config_or_a_job(inline, closed_url, arguments):
    done = inline("submit", "--address", closed_url, *arguments)
    assert done.returncode == 2
    assert "--job" in done.stderr


def test_a_dry_run_shows_the_job_and_connects_to_nothing(cli, tmp_path, monkeypatch):
    (tmp_path / "run.toml").write_text('targets = ["1-6"]\nthreads = 8\n')
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "hush")
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}"
        monkeypatch.setenv("AWS_ENDPOINT_URL", url)
        flags = ["--address", url, "--store=s3://bucket/x", "--workers=3", "--no-send-keys"]
        done = cli("submit", "run.toml", "--dry-run", *flags)
        assert not select.select([server], [], [], 0)[0]
    assert done.returncode == 0, done.stderr
    for fact in (url, 'targets = ["1-6"]', "3 workers of 8 cores", "send_keys = false", "duckdb"):
        assert fact in done.stdout
    assert "hush" not in done.stdout
    assert cli("submit", "run.toml", "--dry-run", "--workers=0").returncode == 2


def test_the_docs_install_what_a_job_needs():
    docs = (ROOT / "docs/clusters.md").read_text()
    for needed in job_dependencies():
        assert f"'{needed}'" in docs
