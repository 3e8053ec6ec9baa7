"""Consistency at the root, with the complete solver's propagators: arc consistency, then its singleton forms."""
from cython cimport final

from fzn_genet.complete.literals cimport Literal, always, at_most, minus, negated, plus
from fzn_genet.core.types cimport Value
from fzn_genet.model.model cimport Model
from fzn_genet.search.tree_search cimport TreeSearch

cdef Value MOST_VALUES = 512  # of a variable whose values are probed singly


def make_consistent(Model model, str level):
    """A copy of the model without the values that `ac`, `sac-bounds` or `sac` removes."""
    cdef Prober prober = Prober(model, 0, False)
    cdef Model narrowed = model.copy()
    cdef bint singletons = level != "ac", every_value = level == "sac"
    with nogil:
        prober.spell_out()
        while singletons and prober.probe_all(every_value):
            pass
        prober.copy_domains(narrowed)
    return narrowed


@final
cdef class Prober(TreeSearch):
    """Assumes one literal at a time. Symmetry breaking is off, so that what it removes is gone for every engine."""

    cdef void spell_out(self) noexcept nogil:
        for var in range(self.source_count if not self.exhausted else 0):
            if self.model.count(var) <= MOST_VALUES:
                self.encoder.expand(var)
        self.activity.grow()
        self.restart()

    cdef bint refutes(self, Literal literal) noexcept nogil:
        cdef bint failed
        if self.exhausted or self.solver.fails(literal) or self.solver.holds(literal):
            return False
        self.solver.decide(literal)
        failed = not self.solver.propagate() and not self.solver.overwhelmed
        self.solver.overwhelmed = False
        self.solver.backtrack(0)
        if failed:
            self.solver.imply(always(), negated(literal))
            self.restart()
        return failed

    cdef bint probe_all(self, bint every_value) noexcept nogil:
        """Returns whether anything was removed."""
        cdef bint changed = False
        cdef Value step
        for var in range(self.source_count):
            for side in range(plus(var), minus(var) + 1):
                step = 1
                while step:
                    if self.refutes(at_most(side, min(self.solver.least(side) + step, self.solver.most(side)) - 1)):
                        changed, step = True, 2 * step
                    else:
                        step //= 4
            for k in range(self.solver.equalities[var].size() if every_value else 0):
                changed |= self.refutes(Literal(1, plus(self.solver.equalities[var][k].var)))
        return changed and not self.exhausted

    cdef void copy_domains(self, Model model) noexcept nogil:
        model.infeasible |= self.refuted
        for var in range(self.source_count if not self.exhausted else 0):
            if var == model.symmetry:
                continue
            model.restrict(var, self.solver.low(var), self.solver.high(var))
            for k in range(self.solver.equalities[var].size()):
                test = self.solver.equalities[var][k]
                if self.solver.high(test.var) == 0:
                    model.remove(var, test.value, test.value)
