from collections.abc import Sequence

from fzn_genet.model.model import Assignment, Model

class Completion:
    def __init__(self, model: Model, variables: Sequence[int]) -> None: ...
    def complete(self, values: Sequence[int]) -> Assignment | None: ...
