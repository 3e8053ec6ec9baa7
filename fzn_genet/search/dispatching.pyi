from collections.abc import Sequence

from fzn_genet.model.model import Model
from fzn_genet.presolve.plan import Plan
from fzn_genet.presolve.schedules import Schedule

TERMINALS: tuple[str, ...]
ARITIES: dict[str, int]

class RuleTrial:
    penalty: int
    def __init__(self, schedule: Schedule, model: Model, plan: Plan) -> None: ...

def costs_of(program: Sequence[str | float], trials: list[RuleTrial]) -> list[int]: ...
