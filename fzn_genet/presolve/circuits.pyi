from fzn_genet.presolve.routes import Routes
from fzn_genet.presolve.survey import Survey

def find_circuit(survey: Survey) -> Routes | None: ...
