from fzn_genet.presolve.plan import Plan
from fzn_genet.search.repair import Repair

class Gomea(Repair):
    def __init__(self, plan: Plan, seed: int, linkage: str, polishes: bool = ..., enumerates: bool = ...) -> None: ...
