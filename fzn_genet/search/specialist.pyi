from fzn_genet.search.search import Search

class Specialist(Search):
    trusted: bool
