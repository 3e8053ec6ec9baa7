from fzn_genet.model.model import Model
from fzn_genet.presolve.plan import Plan
from fzn_genet.search.tree_search import TreeSearch

class Lns(TreeSearch):
    def __init__(self, model: Model, plan: Plan, seed: int) -> None: ...
