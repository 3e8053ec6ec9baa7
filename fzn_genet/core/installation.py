"""Genet's solver configuration, where MiniZinc looks for it, and calls to MiniZinc."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any
lazy from importlib.metadata import files

from fzn_genet import __version__
from fzn_genet.core.errors import GenetError
from fzn_genet.core.options import OPTIONS

FILE_NAME = "genet.msc"


def configuration() -> dict[str, Any]:
    """For this installation. Its paths are absolute, so that no environment has to be active."""
    return json.loads((shipped("msc") / FILE_NAME).read_text(encoding="utf-8")) | {  # type: ignore[no-any-return]
        "version": __version__,
        "executable": str(executable()),
        "mznlib": str(shipped("mzn_lib")),
        "extraFlags": [
            [each.flag, each.help, ":".join(("opt", *each.values)) if each.values else "string", each.default]
            for each in OPTIONS.values()
        ],
    }


def write_configuration(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / FILE_NAME).write_text(json.dumps(configuration(), indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    return folder / FILE_NAME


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


def minizinc(*arguments: str, program: str = "minizinc") -> str:
    if not shutil.which(program):
        raise GenetError(f"{program} is not on the PATH; install MiniZinc 2.6 or later from https://www.minizinc.org")
    done = subprocess.run([program, *arguments], capture_output=True, encoding="utf-8", errors="replace", check=False)
    if done.returncode:
        raise GenetError(f"minizinc {arguments[0]} failed: {one_line(done.stderr)}")
    return done.stdout


def one_line(text: str) -> str:
    return " ".join(text.split())[:400]
