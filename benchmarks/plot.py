"""Draw the plot of docs/performance.md from the output of `sprouts bench --json`.

    python benchmarks/plot.py GUIDED.json [UNGUIDED.json] --output docs/images/speed.svg

SPOTS's times come from the first file. Needs matplotlib.
"""

import argparse
import json
from pathlib import Path

from matplotlib import pyplot


def read(path: Path) -> list[dict]:
    cases = map(json.loads, path.read_text().splitlines())
    return [case for case in cases if case["spots_seconds"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("guided", type=Path)
    parser.add_argument("unguided", type=Path, nargs="?")
    parser.add_argument("--output", type=Path, required=True)
    given = parser.parse_args()
    guided, unguided = read(given.guided), read(given.unguided) if given.unguided else []
    starts = [str(case["spots"]) for case in guided]
    peer = [min(filter(None, case["spots_seconds"].values())) for case in guided]

    pyplot.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "sprouts"}
    figure, axes = pyplot.subplots(figsize=(6.4, 3.6), layout="constrained")
    axes.plot(starts, peer, "s", color="#b4462d", label="SPOTS, better mode")
    for cases, style, label in ((unguided, "x", "sprouts, guide off"), (guided, "o", "sprouts")):
        if times := [case["seconds"] for case in cases]:
            axes.plot(starts, times, style, color="#1f5f8b", label=label)
    axes.set(yscale="log", xlabel="spots", ylabel="CPU seconds, one core")
    axes.yaxis.set_major_formatter("{x:g}")
    axes.grid(axis="y", alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    figure.savefig(given.output, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
