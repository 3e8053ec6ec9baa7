"""Genet's solver configuration, and where MiniZinc looks for it."""

import json
import shutil
import subprocess
from importlib.metadata import files
from pathlib import Path
from typing import Any

from fzn_genet import __version__
from fzn_genet.core.errors import GenetError
from fzn_genet.core.options import CHOICES

FILE_NAME = "genet.msc"


def configuration() -> dict[str, Any]:
    """For this installation. Its paths are absolute, so that no environment has to be active."""
    return json.loads((shipped("msc") / FILE_NAME).read_text(encoding="utf-8")) | {  # type: ignore[no-any-return]
        "version": __version__,
        "executable": str(executable()),
        "mznlib": str(shipped("mzn_lib")),
        "extraFlags": [[c.flag, c.help, ":".join(("opt", *c.values)), c.default] for c in CHOICES],
    }


def shipped(folder: str) -> Path:
    """Inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder


def executable() -> Path:
    for file in files("fzn-genet") or []:
        if file.name == "fzn-genet":
            return Path(str(file.locate())).resolve()
    raise GenetError("the fzn-genet command is not installed; install the package with pip")


def user_folder() -> Path:
    if shutil.which("minizinc"):
        return Path(json.loads(minizinc("--config-dirs"))["userSolverConfigDir"])
    return Path.home() / ".minizinc" / "solvers"  # the IDE brings its own MiniZinc, which need not be on the PATH


def minizinc(*arguments: str) -> str:
    if not shutil.which("minizinc"):
        raise GenetError("minizinc is not on the PATH; install MiniZinc 2.6 or later from https://www.minizinc.org")
    done = subprocess.run(["minizinc", *arguments], capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        raise GenetError(f"minizinc {arguments[0]} failed: {' '.join(done.stderr.split())}")
    return done.stdout
