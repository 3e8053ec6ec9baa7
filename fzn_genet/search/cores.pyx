"""Core-guided search for a cost that is a sum: assumes each term at its least, and learns from why that fails.

Each core of terms that cannot all stay there is summed into a new variable with a higher lower bound, which takes over
part of their weight, as in the OLL algorithm. The bound on the cost rises with every core.
"""
from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.complete.literals cimport always, at_most, minus, negated, plus
from fzn_genet.complete.solver cimport Literals
from fzn_genet.constraints.linear cimport post_at_most
from fzn_genet.core.types cimport UNBOUNDED, Value, Var, Work, absolute, luby
from fzn_genet.model.model cimport Model
from fzn_genet.search.tree_search cimport Outcome, TreeSearch

cdef Work RESTART_CONFLICTS = 100

cdef struct Term:  # adds weight * (side - floor) to the bound
    int side
    Value weight, floor


@final
cdef class Cores(TreeSearch):
    cdef vector[Term] terms
    cdef readonly Value bound
    cdef Value stratum  # lighter terms are not assumed yet
    cdef Literals core
    cdef vector[int] members
    cdef Work last_conflict
    cdef bint running

    def __init__(self, Model model, seed):
        super().__init__(model, seed, False)
        self.bound = self.survey.cost_constant
        for term in self.survey.cost_terms:
            side = plus(term.var) if term.value > 0 else minus(term.var)
            self.terms.push_back(Term(side, absolute(term.value), self.solver.least(side)))
            self.bound += absolute(term.value) * self.solver.least(side)
            self.stratum = max(self.stratum, absolute(term.value))

    cdef void on_interruption(self) noexcept nogil:
        self.running = False

    cdef void advance(self) noexcept nogil:
        if not self.running:
            if not self.restart() or not self.begin_run():
                return
        outcome = self.search(0, self.last_conflict)
        self.running = outcome == Outcome.PAUSED and not self.learner.is_crowded()
        if outcome == Outcome.SOLVED:
            self.record()
            self.cap_cost(self.best_cost - 1)
            self.lower_stratum()
        elif outcome == Outcome.CONTRADICTED:
            self.relax_core()
        self.restarts += outcome == Outcome.SPENT

    cdef bint begin_run(self) noexcept nogil:
        """Takes in the terms' root bounds, and caps each at what the best cost leaves for it."""
        self.brancher.assumptions.clear()
        for index in range(self.terms.size()):
            term = &self.terms[index]
            self.bound += term.weight * (self.solver.least(term.side) - term.floor)
            term.floor = self.solver.least(term.side)
        for index in range(self.terms.size() if self.best_cost != UNBOUNDED else 0):
            term = &self.terms[index]
            if term.weight and self.bound < self.best_cost:
                self.solver.imply(
                    always(), at_most(term.side, term.floor + (self.best_cost - 1 - self.bound) // term.weight)
                )
        for term_now in self.terms:
            if term_now.weight >= self.stratum:
                self.brancher.assumptions.push_back(at_most(term_now.side, term_now.floor))
        self.solver.work += 4 * self.terms.size()
        self.solver.infeasible |= self.bound >= self.best_cost
        self.brancher.guided, self.brancher.assumed = True, 0
        self.last_conflict = self.learner.conflicts + RESTART_CONFLICTS * luby(self.restarts + 1)
        return self.restart()

    cdef void lower_stratum(self) noexcept nogil:
        cdef Value next = 1
        for term in self.terms:
            next = max(next, term.weight if 2 * term.weight <= self.stratum else 1)
        self.stratum = max(1, next // 2)

    cdef void relax_core(self) noexcept nogil:
        cdef Value weight = UNBOUNDED, floor = 0, ceiling = 0
        cdef vector[char] in_core
        self.learner.blame_decisions(negated(self.brancher.assumptions[self.brancher.assumed]), self.core)
        self.core.push_back(self.brancher.assumptions[self.brancher.assumed])
        self.activity.backtrack(0)
        in_core.resize(self.solver.lower.size())
        for literal in self.core:
            in_core[literal.side ^ 1] = True
        self.members.clear()
        for index in range(self.terms.size()):
            term = self.terms[index]
            if in_core[term.side] and term.weight >= self.stratum:
                in_core[term.side] = False
                self.members.push_back(index)
                weight, floor, ceiling = (
                    min(weight, term.weight),
                    floor + term.floor,
                    ceiling + self.solver.most(term.side),
                )
        for i in range(self.core.size()):
            self.core[i] = negated(self.core[i])
        self.solver.add_clause(self.core)
        if self.members.size() > 1 and floor < ceiling:
            with gil:
                self.sum_members(weight, floor, ceiling)

    cdef void sum_members(self, Value weight, Value floor, Value ceiling):
        cdef Var total = self.solver.new_variable(floor + 1, ceiling)
        for index in self.members:
            self.terms[index].weight -= weight
            self.encoder.term(-1 if self.terms[index].side & 1 else 1, self.terms[index].side >> 1)
        self.encoder.term(-1, total)
        post_at_most(self.encoder, 0, always())
        self.terms.push_back(Term(plus(total), weight, floor))
        self.activity.grow()
        self.brancher.grow()
        self.brancher.leaning[total] = 1
