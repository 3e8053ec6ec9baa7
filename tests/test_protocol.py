"""What MiniZinc and the IDE rely on."""

import json
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from commands import EXAMPLES, FZN_GENET, GENET, HARD, flatten, minizinc, run, start, write

from fzn_genet.core.options import OPTIONS


@pytest.fixture(scope="module")
def hard(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hard")
    return flatten(folder, write(folder, "hard.mzn", HARD))


def wait_for_a_solution(process):
    assert any("objective" in line for line in process.stderr)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("flags", [[], ["-i"], ["-p", "2"]])
def test_best_solution_is_printed_on_a_signal(hard, number, flags):
    process = start(FZN_GENET, "-v", *flags, hard)
    wait_for_a_solution(process)
    process.send_signal(number)
    output, log = process.communicate(timeout=30)
    assert process.returncode == 0
    assert output.endswith("----------\n")
    assert "-i" in flags or output.count("----------") == 1
    assert number.name in log


def test_last_solution_and_statistics_at_the_time_limit(hard):
    done = run(FZN_GENET, "-t", 1500, "-i", "-s", "-v", hard)
    logged = [line for line in done.stderr.splitlines() if ": objective " in line][-1]
    statistics = dict(
        line.split()[1].split("=") for line in done.stdout.splitlines() if line.startswith("%%%mzn-stat:")
    )
    assert f"objective {statistics['objective']}," in logged
    assert int(statistics["objectiveBound"]) <= int(statistics["objective"])
    assert {"initTime", "solveTime", "peakMem", "nodes", "failures", "gap"} <= set(statistics)
    assert "time limit" in done.stderr
    assert "=====" not in done.stdout


def test_time_limit_holds_while_loading(tmp_path):
    never_ends = tmp_path / "pipe.fzn"
    os.mkfifo(never_ends)
    assert run(FZN_GENET, "-t", 100, never_ends).stdout == "=====UNKNOWN=====\n"


def test_exits_when_the_driver_dies(hard):
    driver = start(sys.executable, "-c", "import subprocess, sys; subprocess.run(sys.argv[1:])", FZN_GENET, "-v", hard)
    wait_for_a_solution(driver)
    driver.kill()
    assert "has gone" in driver.communicate(timeout=30)[1]


def test_closed_output_is_no_traceback(tmp_path):
    model = write(tmp_path, "many.fzn", "var 1..100000000: x :: output_var;\nsolve satisfy;\n")
    process = start(FZN_GENET, "-a", model)
    process.stdout.readline()
    process.stdout.close()
    assert process.stderr.read() == ""
    assert process.wait(30) == 1


def test_a_full_disk_is_one_line(hard):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([FZN_GENET, "-t", "500", hard], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, "fzn-genet: [Errno 28] No space left on device\n")


def test_the_best_solution_outlives_the_memory(hard):
    process = start(FZN_GENET, "-v", hard)
    wait_for_a_solution(process)
    resource.prlimit(process.pid, resource.RLIMIT_DATA, (1, 1))
    output, log = process.communicate(timeout=100)
    assert output.endswith("----------\n")
    assert log.endswith(": out of memory\n")
    assert "Traceback" not in log


def test_one_seed_gives_one_sequence(hard):
    def objectives(seed):
        process = start(FZN_GENET, "-v", "-r", seed, hard)
        lines = (line.split(" s  ")[1] for line in process.stderr if ": objective " in line)
        found = [next(lines) for _ in range(4)]
        process.kill()
        process.communicate()
        return found

    assert objectives(7) == objectives(7) != objectives(2**64 - 1)


@pytest.mark.parametrize("engine", ["auto", "egenet", "complete"])
def test_solution_limit_counts_distinct_outputs(engine, tmp_path):
    model = write(tmp_path, "model.mzn", 'var 1..9: x; var 1..9: y; constraint x < y; output ["\\(x)"];')
    lines = run("minizinc", "--solver", "genet", "--engine", engine, "-n", 5, model).stdout.split()
    assert len(set(lines) - {"----------"}) == lines.count("----------") == 5


def test_warm_start_is_the_first_solution(tmp_path):
    text = "array[1..3] of var 1..50: x; constraint sum(x) > 20; solve :: warm_start(x, [7, 30, 11]) satisfy;"
    for engine in ("egenet", "complete"):
        assert minizinc(f"genet --engine {engine}", write(tmp_path, "model.mzn", text))[0] == [{"x": [7, 30, 11]}]


@pytest.mark.parametrize(
    ("text", "objective"),
    [
        (
            "var int: a; var int: b; constraint a - b >= 9 /\\ 2 * a + 5 * b >= -31; solve minimize a + b;",
            -5,
        ),
        ("var int: a; var 1..5: b; constraint a * a <= 10000000 * b * 10000000; solve maximize a;", 22360679),
        ("var 1..5: a; var int: slack; constraint slack >= 3 * a; solve maximize a;", 5),
    ],
)
def test_unbounded_integers(text, objective, tmp_path):
    solutions, status = minizinc("genet", write(tmp_path, "model.mzn", text))
    assert (solutions[-1]["_objective"], status) == (objective, "OPTIMAL_SOLUTION")


def test_no_proof_rests_on_assumed_bounds(tmp_path):
    model = write(tmp_path, "model.mzn", "var int: a; var int: b; constraint a + 2 * b = 1; solve minimize a;")
    solutions, status = minizinc("genet", "--time-limit", 2000, model)
    assert solutions
    assert status is None


def test_creeping_bounds_are_no_proof(tmp_path):
    text = """var 0..100000000: x; var 0..100000000: y; var 0..1: b; var 0..3: c;
              constraint int_lin_le([30000000, -30000001], [x, y], -30000000);
              constraint int_lin_le([-1, 1], [x, y], 0); constraint int_lin_le([1, 1, 2], [x, b, c], 90000000);
              solve satisfy;"""
    done = run(FZN_GENET, "--engine", "complete", "-t", 5000, write(tmp_path, "model.fzn", text))
    assert "UNSATISFIABLE" not in done.stdout


def test_no_proof_rests_on_a_false_symmetry(tmp_path):
    text = """array[1..6] of var 1..9: x; constraint forall (i in 2..6) (x[i] != x[i - 1]);
              constraint symmetry_breaking_constraint(x[1] > 5 /\\ x[3] > 5); solve minimize sum(x);"""
    for seed in range(4):
        solutions, status = minizinc("genet", "-r", seed, write(tmp_path, "model.mzn", text))
        best = solutions[-1]
        assert status == "OPTIMAL_SOLUTION"
        assert best["_objective"] == (17 if min(best["x"][0], best["x"][2]) > 5 else 9)


def test_lazy_consistency_refutes(tmp_path):
    text = """var 1..3: a; var 1..3: b; var 1..3: c;
              constraint genet_table([a, b], [1,1, 1,2, 2,2, 2,3, 3,1, 3,3]);
              constraint int_lin_eq([2, -3], [a, c], 1); constraint int_lin_eq([3, -2], [b, c], 2); solve satisfy;"""
    done = run(
        FZN_GENET, "--engine", "egenet", "--lcc", "on", "--preprocess", "none", write(tmp_path, "model.fzn", text)
    )
    assert done.stdout == "=====UNSATISFIABLE=====\n"


def test_doctor_spots_a_stale_registration(registered):
    path = registered / "genet.msc"
    assert "solved" in run(GENET, "doctor").stdout
    path.write_text(json.dumps(json.loads(path.read_text()) | {"executable": "/nowhere/fzn-genet"}))
    assert "is stale" in run(GENET, "doctor", check=False).stderr
    run(GENET, "unregister", "--dir", registered)
    assert "does not list Genet" in run(GENET, "doctor", check=False).stderr
    run(GENET, "register", "--dir", registered)


def test_options_page_follows_the_declarations():
    page = (EXAMPLES.parent / "docs" / "usage.md").read_text()
    for choice in OPTIONS.values():
        assert f"| `{choice.flag}` | {', '.join(choice.values) or 'text'} | {choice.help} |" in page
