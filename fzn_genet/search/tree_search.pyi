from fzn_genet.search.search import Search

class TreeSearch(Search):
    def learn_bounds(self, other: TreeSearch) -> None: ...
