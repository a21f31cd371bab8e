"""Each stage's seconds, DVC's share included: `dvc repro | python -m benchmarks.stage_times`"""

import re
import sys
import time
from collections import defaultdict

if __name__ == "__main__":
    seconds: defaultdict[str, list[float]] = defaultdict(list)
    running, start = "start-up", time.perf_counter()
    for line in sys.stdin:
        if found := re.match(r"Running stage '(\w+)", line):
            seconds[running].append(time.perf_counter() - start)
            running, start = found[1], time.perf_counter()
    seconds[running].append(time.perf_counter() - start)
    for name, own in seconds.items():
        print(f"{name:20}", *(f"{each:6.1f}" for each in own))
    print(f"{'all':20} {sum(map(sum, seconds.values())):6.1f}")
