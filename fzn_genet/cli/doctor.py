"""Checks each link from MiniZinc to a solution."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from fzn_genet.core.errors import GenetError
from fzn_genet.core.installation import configuration, minizinc

OLDEST_MINIZINC = (2, 6)
MODEL = """
include "all_different.mzn";
array[1..4] of var 1..4: x;
constraint all_different(x);
solve maximize sum (i in 1..4) (i * x[i]);
output ["x = \\(x)"];
"""


def examine() -> Iterator[str]:
    """Yields a line for each link that holds, and raises at the first that does not."""
    version = re.findall(r"version (\d+)\.(\d+)\.(\d+)", minizinc("--version"))[0]
    if tuple(map(int, version)) < OLDEST_MINIZINC:
        raise GenetError(f"MiniZinc {'.'.join(version)} is too old; Genet needs 2.6 or later")
    yield f"MiniZinc {'.'.join(version)}"

    expected = configuration()
    listed = [solver for solver in json.loads(minizinc("--solvers-json")) if solver["id"] == expected["id"]]
    paths = [Path(solver["extraInfo"]["configFile"]) for solver in listed]
    if not paths:
        raise GenetError("MiniZinc does not list Genet; run `genet register`")
    for path in paths:
        registered = json.loads(path.read_text(encoding="utf-8"))
        if stale := [key for key in expected if registered.get(key) != expected[key]]:
            raise GenetError(f"{path} is stale (its {stale[0]} differs from this installation's); run `genet register`")
    yield f"registered in {paths[0]}"

    with TemporaryDirectory() as folder:
        model = Path(folder, "doctor.mzn")
        model.write_text(MODEL, encoding="utf-8")
        answer = minizinc("--solver", "genet", "--time-limit", "20000", str(model))
    if not answer.startswith("x = [1, 2, 3, 4]"):
        raise GenetError(f"a test model gave the wrong answer: {' '.join(answer.split())}")
    yield "a test model is solved"
