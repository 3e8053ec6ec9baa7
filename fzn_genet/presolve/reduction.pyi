from fzn_genet.model.model import Assignment, Model
from fzn_genet.presolve.simplifier import Simplifier

class Reduction:
    model: Model
    assumes_bounds: bool
    def __init__(self, simplifier: Simplifier, original_count: int, assumes_bounds: bool) -> None: ...
    def restore(self, solution: Assignment) -> Assignment: ...
