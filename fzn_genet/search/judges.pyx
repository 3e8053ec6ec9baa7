"""Completes a specialist's proposal to a solution of the whole model, or turns it down."""
from cython cimport final

from fzn_genet.core.random cimport Random
from fzn_genet.core.types cimport NONE, UNBOUNDED
from fzn_genet.local.network cimport Move
from fzn_genet.model.model cimport Model
from fzn_genet.presolve.plan cimport Plan
from fzn_genet.search.tree_search cimport Outcome, TreeSearch
from fzn_genet.search.wiring cimport Wiring

cdef Work CONFLICTS = 30  # for filling in what a proposal leaves open


def judge_for(Model model, Plan plan, variables):
    """The network, if the variables settle all its decisions; otherwise the complete solver."""
    cdef Wiring wiring = Wiring(plan, Random(0), False)
    given = set(variables)
    given.update(origin.var for origin in plan.origins if origin.source in given)
    cdef Judge judge = NetworkJudge(wiring) if given.issuperset(<list>wiring.decisions) else SolverJudge(model)
    judge.given = variables
    return judge


cdef class Judge:
    cdef bint accepts(self, Assignment proposal) noexcept nogil:
        return False

    cdef void write_solution(self, Assignment solution) noexcept nogil:
        pass


@final
cdef class NetworkJudge(Judge):
    cdef Wiring wiring
    cdef Move settings

    def __init__(self, Wiring wiring):
        self.wiring = wiring

    cdef bint accepts(self, Assignment proposal) noexcept nogil:
        self.work += 2 * self.given.size()
        self.wiring.decisions_for(proposal, self.settings)
        for setting in self.settings:
            if not self.wiring.model.contains(setting.var, setting.value):
                return False
        before = self.wiring.net.work
        self.wiring.net.apply(self.settings.data(), self.settings.size())
        self.wiring.net.commit()
        self.work += self.wiring.net.work - before
        self.cost = self.wiring.net.cost()
        return not self.wiring.net.broken

    cdef void write_solution(self, Assignment solution) noexcept nogil:
        self.wiring.write_solution(solution)


@final
cdef class SolverJudge(Judge):
    cdef TreeSearch tree

    def __init__(self, Model model):
        self.tree = TreeSearch(model, 0, False)
        self.tree.end, self.tree.brancher.greed = UNBOUNDED, 1

    cdef bint accepts(self, Assignment proposal) noexcept nogil:
        cdef Work before = self.tree.solver.work
        cdef bint accepted = self.tree.restart()
        if accepted:
            self.tree.solver.open_level()
        for var in self.given:
            accepted = accepted and self.tree.assume_value(var, proposal.values[var])
        accepted = accepted and self.tree.search(1, self.tree.learner.conflicts + CONFLICTS) == Outcome.SOLVED
        self.work += self.tree.solver.work - before + self.given.size()
        self.cost = self.tree.solver.low(self.tree.model.cost) if self.tree.model.cost != NONE else 0
        return accepted

    cdef void write_solution(self, Assignment solution) noexcept nogil:
        solution.values.resize(self.tree.source_count)
        for var in range(self.tree.source_count):
            solution.values[var] = self.tree.solver.low(var)
