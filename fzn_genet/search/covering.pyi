from fzn_genet.model.model import Model
from fzn_genet.presolve.packings import Cover
from fzn_genet.presolve.plan import Plan
from fzn_genet.search.specialist import Specialist

class CoverSearch(Specialist):
    def __init__(self, cover: Cover, model: Model, plan: Plan, seed: int) -> None: ...
