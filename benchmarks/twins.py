"""Print which counts of isolated spots act alike in a store's nimbers.

For each count it draws proved lands that have a region with that many, puts a smaller count in its
place, and gives the share of those also proved that keep their nimber.
"""

import argparse
import random
import re
from collections import defaultdict

from sprouts.games.notation import spot_counts, with_count
from sprouts.games.solver import new_solver
from sprouts.proof.facts import stored_lands
from sprouts.rules import RULE_SETS
from sprouts.storage import Store

DRAWN, FEWEST_PAIRS, SHOWN = 2000, 50, 4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store")
    parser.add_argument("--rules", choices=RULE_SETS, default="no-loop")
    arguments = parser.parse_args()
    solver = new_solver(arguments.rules, 4 << 30, guided=False)
    by_count: dict[int, list[tuple[re.Match[str], int]]] = defaultdict(list)
    for facts in stored_lands(Store(arguments.store, create=False), arguments.rules):
        solver.add_lands(facts.lands, bytes(facts.nimbers), facts.efforts)
        for land, nimber in zip(facts.lands, facts.nimbers, strict=True):
            for match in spot_counts(land):
                if (count := int(match[0])) >= 6:
                    by_count[count].append((match, nimber))

    draw = random.Random(0)
    for count, lands in sorted(by_count.items()):
        drawn = draw.sample(lands, min(DRAWN, len(lands)))
        shares = {}
        for smaller in range(1, count):
            kept = [
                found == nimber
                for match, nimber in drawn
                if (found := solver.nimber(with_count(match, smaller))) is not None
            ]
            if len(kept) >= FEWEST_PAIRS:
                shares[smaller] = sum(kept) / len(kept)
        if best := sorted(shares, key=shares.__getitem__, reverse=True)[:SHOWN]:
            print(f"{count:3}", *(f"{smaller:5}: {shares[smaller]:4.0%}" for smaller in best))


if __name__ == "__main__":
    main()
