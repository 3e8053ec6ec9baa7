from fzn_genet.presolve.survey import Survey

class Routes:
    is_tour: bool

def find_circuit(survey: Survey) -> Routes | None: ...
