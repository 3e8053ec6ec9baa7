from typing import NoReturn

from fzn_genet.flatzinc.output import Output
from fzn_genet.model.model import Model

class Items:
    model: Model
    output: Output
    maximises: bool
    annotations: str
    names: list[str]
    predicates: list[str]
    def __init__(self, source: bytes, name: str) -> None: ...
    def fail(self, message: str) -> NoReturn: ...
    def variable(self, name: bytes) -> int | dict[int, int]: ...
    def variables(self, index: int) -> list[int]: ...
