from fzn_genet.presolve.packings import Packing
from fzn_genet.presolve.survey import Survey

def find_count_matrix(survey: Survey) -> Packing | None: ...
