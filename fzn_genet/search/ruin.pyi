from fzn_genet.model.model import Model
from fzn_genet.presolve.plan import Plan
from fzn_genet.presolve.routes import Routes
from fzn_genet.search.specialist import Specialist

class RuinAndRecreate(Specialist):
    def __init__(self, routes: Routes, model: Model, plan: Plan, seed: int) -> None: ...
