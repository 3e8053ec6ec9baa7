from fzn_genet.model.model import Model
from fzn_genet.presolve.plan import Plan
from fzn_genet.presolve.schedules import Schedule
from fzn_genet.search.specialist import Specialist

class MachineSearch(Specialist):
    def __init__(self, schedule: Schedule, machines: list[int], model: Model, plan: Plan, seed: int) -> None: ...

def find_machines(schedule: Schedule, model: Model) -> list[int] | None: ...
