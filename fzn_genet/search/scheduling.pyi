from collections.abc import Sequence

from fzn_genet.model.model import Model
from fzn_genet.presolve.plan import Plan
from fzn_genet.presolve.schedules import Schedule
from fzn_genet.search.local_search import LocalSearch
from fzn_genet.search.specialist import Specialist

class ListEvolution(Specialist):
    def __init__(
        self, schedule: Schedule, model: Model, plan: Plan, rule: Sequence[str | float], seed: int
    ) -> None: ...

class ListAnnealing(LocalSearch):
    def __init__(self, schedule: Schedule, plan: Plan, rule: Sequence[str | float], seed: int) -> None: ...
