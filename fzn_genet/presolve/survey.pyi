from fzn_genet.model.model import Model

class Survey:
    model: Model
    cost_term_count: int
    def __init__(self, model: Model) -> None: ...
