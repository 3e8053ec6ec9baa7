from fzn_genet.model.model import Model
from fzn_genet.presolve.packings import Bins
from fzn_genet.presolve.plan import Plan
from fzn_genet.search.specialist import Specialist

class AssignmentSearch(Specialist):
    def __init__(self, problem: Bins, model: Model, plan: Plan, seed: int) -> None: ...
