import os

import pytest
from commands import GENET, run
from hypothesis import HealthCheck, settings

# GENET_EXAMPLES=20 multiplies the number of random models, and draws new ones.
EFFORT = int(os.environ.get("GENET_EXAMPLES", "1"))
settings.register_profile(
    "genet",
    max_examples=25 * EFFORT,
    derandomize=EFFORT == 1,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("genet")


def pytest_runtest_setup(item):
    """Only such a test asks, since MiniZinc may not start under the libraries that `make checked` preloads."""
    if item.get_closest_marker("needs_chuffed") and "chuffed" not in run("minizinc", "--solvers").stdout.lower():
        pytest.skip("this MiniZinc has no Chuffed")


@pytest.fixture(scope="session", autouse=True)
def registered(tmp_path_factory):
    """MiniZinc finds this installation, and no other, in a folder with an awkward name."""
    home = tmp_path_factory.mktemp("home")
    solvers = home / "my solvers é"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(home))
        patch.setenv("MZN_SOLVER_PATH", str(solvers))
        run(GENET, "register", "--dir", solvers)
        yield solvers
