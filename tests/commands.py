"""Runs the real programs."""

import json
import signal
import subprocess
import sysconfig
from functools import partial
from pathlib import Path

import pytest

GENET = Path(sysconfig.get_path("scripts"), "genet")
FZN_GENET = Path(sysconfig.get_path("scripts"), "fzn-genet")
EXAMPLES = Path(__file__).parents[1] / "examples"

# No engine proves this one in the time that a test takes.
HARD = """
include "all_different.mzn";
array[1..60] of var 1..60: p;
constraint all_different(p);
solve minimize sum (i, j in 1..60 where i < j /\\ (i * j) mod 7 = 1) (abs(p[i] - p[j]));
"""


def write(folder, name, text):
    (folder / name).write_text(text)
    return folder / name


def start(*command):
    """It heeds Ctrl-C even if the tests run as a background job, which inherits that signal ignored."""
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(list(map(str, command)), text=True, preexec_fn=heed, **pipes)


def run(*command, check=True):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=120, check=False)
    assert not check or done.returncode == 0, done.stderr
    return done


def minizinc(solver, *arguments):
    """The solutions as dictionaries, and the final status."""
    flags = ["--json-stream", "--output-mode", "json", "--output-objective"]
    lines = run("minizinc", "--solver", *solver.split(), *flags, *arguments).stdout.splitlines()
    messages = [json.loads(line, strict=False) for line in lines if line.startswith("{")]
    statuses = [message["status"] for message in messages if message["type"] == "status"]
    return [m["output"]["json"] for m in messages if m["type"] == "solution"], statuses[-1] if statuses else None


def example(name):
    return EXAMPLES / f"{name}.mzn", EXAMPLES / f"{name}.dzn"


def flatten(folder, *files):
    path = folder / "model.fzn"
    run("minizinc", "--solver", "genet", "-c", "--no-output-ozn", "--fzn", path, *files)
    return path


DELEGATES = ["gecode", pytest.param("chuffed", marks=pytest.mark.needs_chuffed)]
