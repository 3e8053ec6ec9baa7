from fzn_genet.presolve.survey import Survey

class Schedule:
    is_whole: bool

def find_schedule(survey: Survey) -> Schedule | None: ...
