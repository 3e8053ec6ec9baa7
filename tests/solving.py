"""Runs the solver inside the test process."""

from random import Random

from hypothesis import strategies
from random_models import parse_solution

from fzn_genet.core.options import Settings
from fzn_genet.flatzinc.reader import parse
from fzn_genet.portfolio.solving import Solving

randoms = strategies.integers(0, 2**32).map(Random)


def read(path):
    return parse(path.read_bytes(), path.name)


def solve(flatzinc, **options):
    """The verdict, and the solutions in the order in which they were found."""
    instance = parse(flatzinc.encode(), "test.fzn")
    solutions, log = [], []
    verdict = Solving(instance, Settings(**options), solutions.append, log.append).run()
    assert not [line for line in log if "mistake" in line], flatzinc
    return verdict, [parse_solution(instance.output.render(solution.values)) for solution in solutions]
