"""Completes a specialist's proposal to a solution of the whole model, or turns it down."""
from cython cimport final

from fzn_genet.core.types cimport NONE, UNBOUNDED
from fzn_genet.model.meaning cimport holds
from fzn_genet.model.model cimport Kind, Model
from fzn_genet.model.occurrences cimport Occurrences
from fzn_genet.presolve.plan cimport Plan
from fzn_genet.search.tree_search cimport Outcome, TreeSearch

cdef Work CONFLICTS = 30  # for filling in what a proposal leaves open


def judge_for(Model model, Plan plan, variables):
    """The plan's definitions, if the variables settle all its decisions; otherwise the complete solver."""
    cdef Occurrences occurrences = Occurrences(plan.model)
    given = set(variables)
    given.update([origin.var for origin in plan.origins if origin.source in given])
    settled = all([var in given or not occurrences.count(var) for var in plan.decisions])
    cdef Judge judge = PlanJudge(plan) if settled else SolverJudge(model)
    judge.given = variables
    return judge


cdef class Judge:
    cdef bint accepts(self, Assignment proposal) noexcept nogil:
        return False

    cdef void write_solution(self, Assignment solution) noexcept nogil:
        pass


@final
cdef class PlanJudge(Judge):
    cdef Plan plan
    cdef vector[Value] values

    def __init__(self, Plan plan):
        self.plan, self.values = plan, plan.model.low

    cdef bint accepts(self, Assignment proposal) noexcept nogil:
        cdef Value* values = self.values.data()
        self.work += 3 * self.given.size()
        for var in self.given:
            values[var] = proposal.values[var]
            if self.plan.definer[var] == NONE and not self.plan.model.contains(var, values[var]):
                return False
        self.plan.derive_decisions(values)
        for index in self.plan.order:
            row = &self.plan.model.rows[index]
            self.work += 3 + (row.arity if row.kind != Kind.ELEMENT else 0) * (1 if row.kind < Kind.NVALUE else 10)
            if row.defines != NONE or row.kind == Kind.LOADS or row.kind == Kind.INVERSE:
                if row.kind != Kind.DROPPED and not self.plan.compute(row, values):
                    return False
            if row.defines == NONE and not holds(self.plan.model, row, values):
                return False
        self.cost = values[self.plan.model.cost] if self.plan.model.cost != NONE else 0
        return True

    cdef void write_solution(self, Assignment solution) noexcept nogil:
        solution.values.assign(self.values.begin(), self.values.begin() + self.plan.source_count)


@final
cdef class SolverJudge(Judge):
    cdef TreeSearch tree
    cdef Work patience

    def __init__(self, Model model):
        self.tree, self.patience = TreeSearch(model, 0, False), CONFLICTS
        self.tree.end, self.tree.brancher.greed = UNBOUNDED, 1
        for term in self.tree.survey.cost_terms:  # before their sum, whose bounds would creep round a cycle
            self.tree.activity.add(term.var, 1)

    cdef bint accepts(self, Assignment proposal) noexcept nogil:
        cdef Work before = self.tree.solver.work
        cdef bint accepted = self.tree.restart()
        if accepted:
            self.tree.solver.open_level()
        for var in self.given:
            accepted = accepted and self.tree.assume_value(var, proposal.values[var])
        accepted = accepted and self.tree.search(1, self.tree.learner.conflicts + self.patience) == Outcome.SOLVED
        self.work += self.tree.solver.work - before + self.given.size()
        self.cost = self.tree.solver.low(self.tree.model.cost) if self.tree.model.cost != NONE else 0
        return accepted

    cdef void write_solution(self, Assignment solution) noexcept nogil:
        solution.values.resize(self.tree.source_count)
        for var in range(self.tree.source_count):
            solution.values[var] = self.tree.solver.low(var)


@final
cdef class Completion:
    """Fills in an outside solver's solution from the variables that it has printed."""
    cdef SolverJudge judge
    cdef Assignment proposal

    def __init__(self, Model model, variables):
        self.judge, self.proposal = SolverJudge(model), Assignment()
        self.judge.given, self.judge.patience, self.proposal.values = variables, UNBOUNDED // 2, model.low

    def complete(self, vector[Value] values):
        """None if no solution has these values."""
        cdef Assignment solution = Assignment()
        for i in range(self.judge.given.size()):
            self.proposal.values[self.judge.given[i]] = values.at(i)
        with nogil:
            accepted = self.judge.accepts(self.proposal)
            self.judge.write_solution(solution)
        return solution if accepted else None
