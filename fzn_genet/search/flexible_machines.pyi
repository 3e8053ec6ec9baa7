from fzn_genet.model.model import Model
from fzn_genet.presolve.plan import Plan
from fzn_genet.search.machine_choices import FlexibleShop
from fzn_genet.search.specialist import Specialist

class FlexibleSearch(Specialist):
    def __init__(self, shop: FlexibleShop, model: Model, plan: Plan, seed: int) -> None: ...
