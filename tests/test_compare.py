"""`genet compare`, with real solvers and with one that lies."""

import json
import sys

import pytest
from commands import GENET, example, run, write

PACK = "int: n; var 0..9: x; var 0..9: y; constraint 2 * x + 3 * y <= n; solve maximize 3 * x + 5 * y;"


def row(output, solver):
    return next(line for line in output.splitlines() if line.startswith(f"  {solver} "))


def test_races_the_installed_solvers(tmp_path):
    data = write(tmp_path, "it's $a$ 日本.dzn", example("job_shop")[1].read_text())
    done = run(GENET, "compare", example("job_shop")[0], data, "--seconds", 1, "--plot", tmp_path / "race.png")
    assert row(done.stdout, "genet").endswith("checked")
    assert row(done.stdout, "gecode -f").endswith(" checked")
    assert done.stderr == ""
    assert (tmp_path / "race.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("printed", "verdict"),
    [
        ("x = 9; y = 9;\n----------", "WRONG SOLUTION"),
        ("x = 1; y = 1;\n----------\n==========", "FALSE PROOF"),
        ("=====UNSATISFIABLE=====", "FALSE PROOF"),
    ],
)
def test_a_false_answer_is_exposed(printed, verdict, tmp_path):
    program = [sys.executable, "-c", f"print({printed!r})"]
    configuration = {"id": "test.liar", "name": "Liar", "version": "1", "executable": program}
    liar = write(tmp_path, "liar.msc", json.dumps(configuration))
    files = write(tmp_path, "pack.mzn", PACK), write(tmp_path, "13.dzn", "n = 13;")
    output = run(GENET, "compare", *files, "--solver", liar, "--plot", tmp_path / "race.png").stdout
    assert row(output, liar).endswith(verdict)
    assert row(output, "genet").split()[1] == "21"
    assert output.split("All 1")[1].split()[6:11] == ["genet", "1", "1", "1", "0"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["--solver", "nobody"], "no solver 'nobody'"), (["--solver", "gecode"], "no solver could run")],
)
def test_a_race_that_cannot_be_run(flags, message, tmp_path):
    done = run(GENET, "compare", write(tmp_path, "m.mzn", PACK), *flags, "--plot", tmp_path / "p.png", check=False)
    assert done.returncode == 1
    assert message in done.stderr
