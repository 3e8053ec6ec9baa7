"""Start-up, loading, stopping, enumeration, and 10,000 queens. Each time is the median of five runs."""

import re
import signal
import subprocess
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

from timing import FZN_GENET, HERE, flatten, time_to_solve

RUNS = 5
LARGE = 50_000_000  # bytes


def write_large_model(path: Path) -> None:
    """Weighted tests on triples of variables, as the compiler would print them."""
    random, variables = Random(1), 40_000
    tests = LARGE // 315
    lines = [f"var 0..50: X_INTRODUCED_{i}_ :: output_var;" for i in range(variables)]
    rows = []
    for k in range(variables, variables + 2 * tests, 2):
        test, count = f"X_INTRODUCED_{k}_", f"X_INTRODUCED_{k + 1}_"
        scope = ",".join(f"X_INTRODUCED_{i}_" for i in random.sample(range(variables), 3))
        lines += [f"var bool: {test} ::var_is_introduced;", f"var 0..1: {count} ::var_is_introduced;"]
        rows.append(f"constraint int_lin_le_reif([2,-3,1],[{scope}],{random.randint(-20, 20)},{test});")
        rows.append(f"constraint bool2int({test},{count});")
    counts = ",".join(f"X_INTRODUCED_{k + 1}_" for k in range(variables, variables + 2 * tests, 2))
    rows.append(f"constraint int_lin_eq([{'1,' * tests}-1],[{counts},total],0);")
    path.write_text("\n".join([*lines, "var int: total;", *rows, "solve minimize total;\n"]))


def load_and_stop(path: Path) -> tuple[float, float, float, float]:
    """When reading ended and the first solution came, how long SIGTERM took, and the peak megabytes."""
    command = [FZN_GENET, "-v", "-s", path]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    read, solved = (next(float(line.split()[1]) for line in process.stderr if word in line) for word in ("read", "obj"))
    sleep(2)
    signalled = perf_counter()
    process.send_signal(signal.SIGTERM)
    output = process.communicate()[0]
    return read, solved, perf_counter() - signalled, float(re.findall(r"peakMem=(\S+)", output)[0])


def main() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        trivial, many, large = folder / "trivial.fzn", folder / "many.fzn", folder / "large.fzn"
        trivial.write_text("var 1..3: x :: output_var;\nsolve maximize x;\n")
        many.write_text("".join(f"var 1..10: x{i} :: output_var;\n" for i in range(5)) + "solve satisfy;\n")
        (folder / "queens.dzn").write_text("n = 10000;")
        queens = flatten(folder / "queens.fzn", HERE / "queens.mzn", folder / "queens.dzn")
        for label, path, flags in (
            ("trivial model", trivial, []),
            ("100,000 solutions", many, ["-a"]),
            ("10,000 queens, egenet", queens, ["--engine", "egenet"]),
            ("10,000 queens, auto", queens, []),
        ):
            seconds = median(time_to_solve(path, 60, *flags, "-r", str(seed)) for seed in range(RUNS))
            print(f"{label}: {seconds:.2f} s")
        example = HERE.parent / "examples" / "timetable"
        small = flatten(folder / "small.fzn", example.with_suffix(".mzn"), example.with_suffix(".dzn"))
        print(f"small model: exit {median(load_and_stop(small)[2] for _ in range(RUNS)):.3f} s after SIGTERM")
        write_large_model(large)
        read, solved, stopped, peak = map(median, zip(*(load_and_stop(large) for _ in range(RUNS)), strict=True))
        megabytes = large.stat().st_size / 1e6
        print(f"{megabytes:.0f} MB: read at {megabytes / read:.0f} MB/s, first solution at {solved:.2f} s")
        print(f"{megabytes:.0f} MB: exit {stopped:.3f} s after SIGTERM, peak {peak:.0f} MB")


if __name__ == "__main__":
    main()
