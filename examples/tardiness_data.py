"""Writes seeded instances of tardiness.mzn: python tardiness_data.py FOLDER COUNT JOBS CAPACITY [SEED]

The capacity climbs in steps of one to its greatest value, and then falls to two.
"""

import sys
from itertools import accumulate
from pathlib import Path
from random import Random


def instance(jobs: int, greatest: int, random: Random) -> str:
    durations = [random.randint(20, 100) for _ in range(jobs)]
    capacities = [*range(random.randint(1, greatest), greatest), *range(greatest, min(greatest, 2) - 1, -1)]
    period = sum(durations) / sum(capacities)
    lengths = [max(5, round(random.gauss(period, 0.2 * period))) for _ in capacities]
    dues = [random.randint(duration, max(duration, sum(lengths))) for duration in durations]
    begins = [0, *accumulate(lengths[:-1])]
    return f"duration = {durations};\ndue = {dues};\nbegins = {begins};\ncapacity = {capacities};\n"


def write(folder: Path, count: int, jobs: int, greatest: int, seed: int = 1) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    random, paths = Random(seed), [folder / f"{number:04}.dzn" for number in range(count)]
    for path in paths:
        path.write_text(instance(jobs, greatest, random))
    return paths


if __name__ == "__main__":
    write(Path(sys.argv[1]), *map(int, sys.argv[2:]))
