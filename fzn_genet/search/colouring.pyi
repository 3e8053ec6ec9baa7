from fzn_genet.model.model import Model
from fzn_genet.presolve.packings import Packing
from fzn_genet.presolve.plan import Plan
from fzn_genet.search.specialist import Specialist

class ColourSearch(Specialist):
    def __init__(self, packing: Packing, model: Model, plan: Plan, seed: int) -> None: ...
