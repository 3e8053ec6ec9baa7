"""A folder imports only from the layers before it, in Python and in Cython."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = [
    "core",
    "model",
    "flatzinc presolve",
    "local complete",
    "constraints",
    "search delegate",
    "profile",
    "portfolio",
    "learning",
    "cli",
]
DEPTH = {folder: depth for depth, layer in enumerate(LAYERS) for folder in layer.split()}


@pytest.mark.parametrize("folder", sorted(DEPTH))
def test_imports_go_one_way(folder):
    for source in (ROOT / "fzn_genet" / folder).glob("*.p*"):
        for imported in re.findall(r"^\s*(?:lazy )?from fzn_genet\.(\w+)", source.read_text(), re.MULTILINE):
            assert imported == folder or DEPTH[imported] < DEPTH[folder], source
