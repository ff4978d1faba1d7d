"""Pack what a submitted job needs into one zip file, which Ray unpacks on every node.

Ray's own packing would drop the kernel wherever a .gitignore lists it, and would have each node
install a wheel from the network.
"""

import importlib.util
import json
import os
import zipfile
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import sprouts
from sprouts.configs.settings import Settings
from sprouts.pipeline.cluster import launch

ENTRYPOINT = "exec python3 launch.py"  # With `exec`, no shell dies before the work is saved.
GRACE = 30  # Seconds between SIGTERM and SIGKILL. Ray's own 3 leave no room for a slow store.
VARIABLES = {"RAY_JOB_STOP_WAIT_TIME_S": str(GRACE), "OPENBLAS_NUM_THREADS": "1"}


def cluster_store(store: str) -> str:
    """A job runs in a scratch folder, so a relative path is taken from the submitter's."""
    return store if "://" in store or store.startswith("~") else str(Path(store).absolute())


def write_bundle(path: Path, settings: Settings, installed: bool) -> None:
    """With `installed`, the package stays behind and the nodes use their own."""
    store = cluster_store(settings.store)
    origin = {} if installed else {"kernel": launch.system()}
    if store != settings.store and not Path(settings.store).is_absolute():
        origin["folder"] = str(Path.cwd())
    values = asdict(settings) | {"store": store, "address": None}
    # JSON's strings, numbers and lists are also TOML's.
    lines = [
        f"{name} = {json.dumps(value, ensure_ascii=False)}\n"
        for name, value in values.items()
        if value is not None
    ]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as bundle:
        bundle.write(launch.__file__, "launch.py")
        bundle.writestr(launch.SETTINGS, "".join(lines))
        bundle.writestr(launch.ORIGIN, json.dumps(origin))
        for name, file in {} if installed else dict(_package_files()).items():
            bundle.write(file, "sprouts" / name)


def _package_files() -> Iterator[tuple[Path, Path]]:
    root = Path(sprouts.__file__).parent
    for folder, _, names in os.walk(root, followlinks=True):
        if Path(folder).name != "__pycache__":
            yield from ((Path(folder, n).relative_to(root), Path(folder, n)) for n in names)
    # An editable install keeps the compiled modules apart from their stubs.
    for stub in root.glob("_[!_]*.pyi"):
        if (module := importlib.util.find_spec(f"sprouts.{stub.stem}")) and module.origin:
            yield Path(Path(module.origin).name), Path(module.origin)
    kernel = importlib.util.find_spec("sprouts._kernel")
    if kernel and kernel.origin:
        yield Path("sprouts-check"), Path(kernel.origin).with_name("sprouts-check")
        yield from (
            (Path(file.name), file) for file in Path(kernel.origin).parent.glob("trees-*.bin")
        )
