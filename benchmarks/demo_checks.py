"""Does the demo learn what it was built to show? `python -m benchmarks.demo_checks PRESET`"""

import sys
from pathlib import Path
from statistics import fmean

from pipeline.sets import TEST_SETS, read_sets, union
from pipeline.tables import read_replies

from .city_check import names_city, needs_user_city


def city_shares(data: Path) -> dict[str, dict[str, float]]:
    """For each system: is the user's city named where needed, and whose city is named anywhere?"""
    exchanges = {e.id: e for e in union(read_sets(data / "sets", TEST_SETS))}
    shares = {}
    for path in sorted(data.glob("replies/*-0/*.parquet")):
        said = [
            (exchanges[r.exchange], r.text) for r in read_replies(path) if r.exchange in exchanges
        ]
        needed = [names_city(text, e.user) for e, text in said if needs_user_city(e)]
        shares[path.stem] = {
            "needed": len(needed),
            "right_where_needed": fmean(needed),
            "names_users": fmean(names_city(text, e.user) for e, text in said),
            "names_robots": fmean(names_city(text, e.robot) for e, text in said),
        }
    return shares


if __name__ == "__main__":
    for system, own in city_shares(Path("data", sys.argv[1])).items():
        print(f"{system:14}", *(f"{name} {value:.3g}" for name, value in own.items()), sep="  ")
