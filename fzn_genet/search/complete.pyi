from fzn_genet.model.model import Model
from fzn_genet.search.tree_search import TreeSearch

class Complete(TreeSearch):
    is_opening: bool
    bound: int
    def __init__(
        self, model: Model, seed: int, breaks_symmetry: bool = ..., enumerates: bool = ..., activity: str = ...
    ) -> None: ...
