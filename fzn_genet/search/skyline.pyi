from fzn_genet.model.model import Model
from fzn_genet.presolve.plan import Plan
from fzn_genet.presolve.rectangles import Strip
from fzn_genet.search.specialist import Specialist

class SkylineSearch(Specialist):
    def __init__(self, strip: Strip, model: Model, plan: Plan, seed: int) -> None: ...
