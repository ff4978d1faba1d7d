"""What this machine offers, and what this process uses of it."""

import math
import os
import sys
from contextlib import suppress
from pathlib import Path

import psutil

_CGROUPS, _MEMBERSHIP = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
MOST_THREADS = 32  # In one worker, unless the user asks for more. SPOTS runs as many.


def cores() -> int:
    """Cores that this process may use, within its container's quota."""
    count = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    quotas = _limits("", "cpu.max") + _limits("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")
    return min([count, *(max(1, round(quota / period)) for quota, period in quotas)])


def group_cores(count: int) -> list[int]:
    """The threads of each worker on a machine with that many cores.

    A worker's threads share one table, so large workers repeat less search and hold more facts.
    There are at least two, since a worker's threads may all wait while it writes or forgets.
    """
    workers = min(max(math.ceil(count / MOST_THREADS), 2), count)
    return [(count + index) // workers for index in range(workers)]


def total_memory() -> int:
    """Bytes that this process may use, within its container's or Slurm job's limit."""
    limits = _limits("", "memory.max") + _limits("memory", "memory.limit_in_bytes")
    return min([int(psutil.virtual_memory().total), *(limit for (limit,) in limits)])


def resident_memory() -> int:
    """Bytes in use by this process."""
    return int(psutil.Process().memory_info().rss)


def _limits(controller: str, *names: str) -> list[list[int]]:
    """The numbers in these files, for our control group and each above it that sets a limit.

    Version 1 has a tree for each controller. Version 2 has one tree, whose controller is "".
    A container may see its own group as the root, under a path that it cannot see.
    """
    limits = []
    with suppress(OSError):
        for line in _MEMBERSHIP.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            group = Path(path.lstrip("/"))
            for folder in (group, *group.parents) if controller in controllers.split(",") else ():
                with suppress(OSError, ValueError):  # No limit is written as `max`, or as -1.
                    texts = [(_CGROUPS / controller / folder / name).read_text() for name in names]
                    limits.append([int(number) for number in " ".join(texts).split()])
    return [numbers for numbers in limits if numbers and numbers[0] > 0]
