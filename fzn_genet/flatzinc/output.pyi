from fzn_genet.model.model import Assignment

class Output:
    def render(self, assignment: Assignment) -> bytes: ...
