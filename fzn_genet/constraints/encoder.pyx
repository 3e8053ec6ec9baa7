"""What the kinds share while they post their rows to the complete solver."""
from cython cimport final

from fzn_genet.complete.literals cimport always, at_least, at_most, negated, never, plus, truth_of
from fzn_genet.model.model cimport Kind, index_count

cdef Value MOST_LABELS = 2048  # values of one variable
cdef Value ALLOWANCE = 1_500_000
cdef int LONGEST_PAUSE = 200


cdef class Throttled(Propagator):
    cdef bint propagate(self, Solver solver) noexcept nogil:
        cdef size_t events = solver.events.size()
        cdef bint consistent
        self.waited += 1
        if self.waited <= self.pause and solver.level():
            return True
        consistent, self.waited = self.prune(solver), 0
        if consistent and solver.events.size() == events:
            self.pause = min(self.pause + 1 + self.pause // 16, LONGEST_PAUSE)
        else:
            self.pause //= 4
        return consistent

    cdef bint prune(self, Solver solver) noexcept nogil:
        return True


@final
cdef class Encoder:
    def __init__(self, Solver solver):
        self.solver, self.model, self.shared, self.allowance = solver, solver.model, {}, ALLOWANCE
        self.differences = Differences()
        solver.add(self.differences, CHEAP)
        with nogil:
            find_labels(self.model, self.is_label)

    cdef bint affords(self, Value literals) noexcept nogil:
        if literals > self.allowance:
            return False
        self.allowance -= literals
        return True

    cdef void close_clause(self) noexcept nogil:
        self.solver.add_clause(self.literals)
        self.literals.clear()

    cdef void clause(self, Literal a, Literal b, Literal c) noexcept nogil:
        self.literals.push_back(a)
        self.literals.push_back(b)
        self.literals.push_back(c)
        self.close_clause()

    cdef Var boolean_for(self, Literal literal) noexcept nogil:
        """A variable that is 1 exactly when the literal holds."""
        cdef Var boolean = literal.side >> 1
        if self.solver.holds(literal) or self.solver.fails(literal):
            return self.solver.holds(literal)
        if literal.side & 1 or not self.model.is_boolean(boolean):
            boolean = self.solver.new_variable(0, 1)
            self.solver.add_implication(literal, truth_of(boolean))
            self.solver.add_implication(truth_of(boolean), literal)
        return boolean

    cdef bint expand(self, Var var) noexcept nogil:
        """Makes the equality Booleans of all its values, if there is room for them."""
        cdef vector[Value] values
        cdef Value count = self.model.count(var)
        self.expanded.resize(self.model.low.size())
        if not self.expanded[var] and count <= MOST_LABELS and self.affords(count):
            self.expanded[var] = True
            self.model.list_values(var, values)
            for value in values:
                self.solver.equals(var, value)
        return self.expanded[var]

    cdef void post_holes(self, Var var) noexcept nogil:
        for i in range(1, self.model.runs[var].size()):
            below, above = self.model.runs[var][i - 1].high, self.model.runs[var][i].low
            self.solver.add_implication(at_least(plus(var), below + 1), at_least(plus(var), above))

    cdef void confine(self, Var var, const Value* values, int count) noexcept nogil:
        """The variable takes one of these sorted values."""
        cdef Literal below = never()
        cdef Value last = 0
        for value in values[:count]:
            if self.model.contains(var, value):
                if (
                    self.solver.fails(below)
                    or last == self.model.high[var]
                    or self.model.at_least(var, last + 1) < value
                ):
                    self.solver.add_implication(negated(below), at_least(plus(var), value))
                below, last = at_most(plus(var), value), value
        self.solver.add_implication(always(), below)


cdef int labelled_positions(Model model, const Row* row) noexcept nogil:
    """How many of the first variables of a row's scope it tells apart by value."""
    if row.kind == Kind.LOOKUP or row.kind == Kind.ELEMENT:
        return index_count(row)
    if row.kind == Kind.LOADS:
        return row.width
    if row.kind == Kind.EQUAL:
        return row.arity if row.arity <= 2 and not model.is_true(row.result) else 0
    return row.arity if Kind.NVALUE <= row.kind <= Kind.REGULAR or row.kind == Kind.MEMBER else 0


cdef void find_labels(Model model, vector[char]& is_label) noexcept nogil:
    is_label.resize(model.low.size())
    for index in range(model.rows.size()):
        row = &model.rows[index]
        for var in model.scope(row)[:labelled_positions(model, row)]:
            is_label[var] = model.count(var) <= MOST_LABELS
