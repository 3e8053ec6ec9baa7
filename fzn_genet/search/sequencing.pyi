from fzn_genet.model.model import Model
from fzn_genet.presolve.permutations import FlowLine, QuadraticCost
from fzn_genet.presolve.plan import Plan
from fzn_genet.search.specialist import Specialist

class QuadraticSearch(Specialist):
    def __init__(self, problem: QuadraticCost, model: Model, plan: Plan, seed: int) -> None: ...

class FlowLineSearch(Specialist):
    def __init__(self, line: FlowLine, model: Model, plan: Plan, seed: int) -> None: ...
