from fzn_genet.presolve.plan import Plan
from fzn_genet.search.repair import Repair

class OrderedRepair(Repair):
    def __init__(
        self, plan: Plan, seed: int, ordering: str, lcc: bool, graded: bool = ..., enumerates: bool = ...
    ) -> None: ...
