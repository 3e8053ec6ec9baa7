from fzn_genet.model.model import Model

class Plan:
    model: Model
    decisions: list[int]
    def __init__(self, source: Model) -> None: ...
