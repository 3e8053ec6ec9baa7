from fzn_genet.presolve.plan import Plan
from fzn_genet.search.local_search import LocalSearch

class Repair(LocalSearch):
    def __init__(self, plan: Plan, seed: int, graded: bool = ..., enumerates: bool = ...) -> None: ...
