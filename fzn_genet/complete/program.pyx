"""Linear rows with whole coefficients that every solution obeys, over the solver's variables and literals.

They are made at the root. A row with numbers too large to be of use in floating point is left out.
"""
from cython cimport final
from libcpp.algorithm cimport sort

from fzn_genet.complete.literals cimport negated
from fzn_genet.core.types cimport magnitude

cdef Value LARGEST = <Value>1 << 44


@final
cdef class LinearProgram:
    def __init__(self, Solver solver):
        self.solver = solver
        self.whole.resize(solver.tested.size(), NONE)

    cdef int new_helper(self) noexcept nogil:
        self.columns.push_back(Column(NONE, 0, 1, 0))
        return self.columns.size() - 1

    cdef void add(self, Value coefficient, Var var) noexcept nogil:
        cdef Value low = self.solver.low(var)
        self.constant += <Wide>coefficient * low
        if self.solver.is_fixed(var) or not coefficient:
            return
        if self.whole[var] == NONE:
            self.whole[var] = self.columns.size()
            self.columns.push_back(Column(var, low, self.solver.high(var) - low, 0))
        self.staged.push_back(Term(self.whole[var], coefficient))

    cdef void add_literal(self, Value coefficient, Literal literal) noexcept nogil:
        cdef Var var = literal.side >> 1
        cdef Value base = literal.bound - 1
        cdef pair[Var, Value] key = pair[Var, Value](var, base)
        if self.solver.holds(literal) or self.solver.fails(literal):
            self.constant += coefficient * self.solver.holds(literal)
        elif literal.side & 1:
            self.constant += coefficient
            self.add_literal(-coefficient, negated(literal))
        elif self.solver.high(var) - self.solver.low(var) == 1:
            self.constant -= <Wide>coefficient * self.solver.low(var)
            self.add(coefficient, var)
        else:
            if not self.steps.count(key):
                self.steps[key] = self.columns.size()
                self.columns.push_back(Column(var, base, 1, 0))
            self.staged.push_back(Term(self.steps[key], coefficient))

    cdef void close(self, bint is_equality) noexcept nogil:
        cdef Interval reach
        if measure(self, &reach) and self.staged.size() > 1 and not self.is_full():
            low, high = 0 if is_equality else min(reach.low, 0), -<Value>self.constant
            self.rows.push_back(Inequality(self.terms.size(), self.staged.size(), low + high, high))
            self.terms.insert(self.terms.end(), self.staged.begin(), self.staged.end())
        discard(self)

    cdef void close_under(self, Literal condition) noexcept nogil:
        """Where the condition fails, the row gives way by just enough to hold anyway."""
        cdef Interval reach
        if self.solver.fails(condition) or not measure(self, &reach) or reach.high <= 0:
            discard(self)
            return
        self.add_literal(-reach.high, negated(condition))
        self.close(False)

    cdef void close_cost(self) noexcept nogil:
        cdef Interval reach
        self.has_cost = measure(self, &reach)
        if self.has_cost:
            self.cost_constant = <Value>self.constant
            for term in self.staged:
                self.columns[term.column].cost = term.coefficient
        discard(self)


cdef bint comes_first(Term a, Term b) noexcept nogil:
    return a.column < b.column


cdef bint measure(LinearProgram self, Interval* reach) noexcept nogil:
    """Merges the staged terms of each column, and finds the sum's range. False if it is too large."""
    cdef size_t kept = 0
    cdef Wide size = magnitude(self.constant)
    for term in self.staged:
        size += magnitude(term.coefficient) * self.columns[term.column].span
        if size > LARGEST:
            break
    if size > LARGEST:
        return False
    sort(self.staged.begin(), self.staged.end(), comes_first)
    for k in range(self.staged.size()):
        if kept and self.staged[kept - 1].column == self.staged[k].column:
            self.staged[kept - 1].coefficient += self.staged[k].coefficient
        else:
            self.staged[kept] = self.staged[k]
            kept += 1
        kept -= self.staged[kept - 1].coefficient == 0
    self.staged.resize(kept)
    reach.low = reach.high = <Value>self.constant
    for term in self.staged:
        reach.low += min(term.coefficient, 0) * self.columns[term.column].span
        reach.high += max(term.coefficient, 0) * self.columns[term.column].span
    return True


cdef inline void discard(LinearProgram self) noexcept nogil:
    self.staged.clear()
    self.constant = 0
