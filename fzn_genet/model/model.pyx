"""An instance as flat arrays. Only the reader and presolve change one; searches share it and only read."""
from cython cimport final

from fzn_genet.core.types cimport NONE, UNBOUNDED


@final
cdef class Assignment:
    """A value for every variable of one model."""

    def __init__(self, values=()):
        self.values = values

    def __len__(self):
        return self.values.size()

    def __getitem__(self, size_t var):
        return self.values.at(var)

    def replacing(self, size_t var, Value value):
        cdef Assignment twin = Assignment()
        twin.values = self.values
        twin.values[var] = value
        return twin


@final
cdef class Model(Domains):
    def __init__(self):
        self.cost = self.symmetry = NONE
        self.constant(0)
        self.constant(1)

    @property
    def row_count(self):
        return self.rows.size()

    @property
    def size(self):
        """A measure of the effort that one pass over the model takes."""
        return self.low.size() + self.rows.size() + self.variables.size() + self.numbers.size() // 4

    @property
    def choices(self):
        """How many entries its look-ups and elements can select, and how many arcs its circuits can take."""
        cdef Value total = 0
        for row in self.rows:
            if row.kind == ELEMENT or row.kind == LOOKUP and not row.width:
                total += entry_count(&row)
            elif CIRCUIT <= row.kind <= INVERSE or row.kind == DIFFN:
                total += <Value>row.arity * row.arity // (1 if row.kind < INVERSE else 4)
        return total

    @property
    def output_variables(self):
        return self.shown

    def add_branching(self, variables, VariableRule variable_rule, ValueRule value_rule):
        self.branchings.push_back(Branching(self.branched.size(), len(variables), variable_rule, value_rule))
        for var in variables:
            self.branched.push_back(var)

    def rebranched(self, variable_rule, value_rule):
        """With these rules, where they are not None, in its search; that is on the shown variables if it has none."""
        cdef Model twin = self.copy()
        if twin.branchings.empty():
            twin.add_branching(twin.shown, VariableRule.INPUT_ORDER, ValueRule.LOWEST)
        for index in range(twin.branchings.size()):
            if variable_rule is not None:
                twin.branchings[index].variable_rule = variable_rule
            if value_rule is not None:
                twin.branchings[index].value_rule = value_rule
        return twin

    def add_hint(self, Var var, Var fixed):
        self.hints.push_back(Setting(var, self.low[fixed]))

    def restricted(self, Var var, Value low=-UNBOUNDED, Value high=UNBOUNDED):
        cdef Model twin = self.copy()
        twin.restrict(var, low, high)
        return twin

    def lowest(self, Var var):
        return self.low[var]

    cdef Var new_variable(self, Value low, Value high) noexcept nogil:
        self.introduced.push_back(True)
        return self.new_domain(low, high)

    cdef Var constant(self, Value value) noexcept nogil:
        if not self.constants.count(value):
            self.constants[value] = self.new_variable(value, value)
        return self.constants[value]

    cdef Row* close(self, Kind kind, Var result, Value constant=0, int width=0) noexcept nogil:
        cdef int first = self.staged_first, start = self.staged_start
        self.staged_first, self.staged_start = self.variables.size(), self.numbers.size()
        self.rows.push_back(
            Row(kind, result, NONE, first, self.staged_first - first, start, self.staged_start - start, width,
                self.line, constant)
        )
        return &self.rows.back()

    cdef Var define(self, Kind kind, Value constant=0, int width=0) noexcept nogil:
        """Closes the staged row with a new variable as its result."""
        result = self.new_variable(0, 1) if kind <= PARITY else self.new_variable(-UNBOUNDED, UNBOUNDED)
        self.close(kind, result, constant, width).defines = result
        return result

    cdef Row* relate(self, Kind kind, Value a, Var x, Value b, Var y, Value constant, Var result) noexcept nogil:
        self.term(a, x)
        self.term(b, y)
        return self.close(kind, result, constant)

    cdef Var equals(self, Var x, Value value) noexcept nogil:
        self.term(1, x)
        return self.define(EQUAL, value)

    cdef Var negation(self, Var boolean) noexcept nogil:
        if self.is_fixed(boolean):
            return TRUE if self.is_false(boolean) else FALSE
        opposite = self.new_variable(0, 1)
        self.relate(EQUAL, 1, boolean, 1, opposite, 1, TRUE).defines = opposite
        return opposite

    cdef void conjoin(self, vector[Var]& booleans, Var truth) noexcept nogil:
        for boolean in booleans:
            self.term(-1, boolean)
        self.close(AT_MOST, truth, -<Value>booleans.size())

    cpdef Model copy(self):
        cdef Model twin = Model()
        with nogil:
            twin.low, twin.high, twin.runs, twin.changed_at = self.low, self.high, self.runs, self.changed_at
            twin.clock, twin.infeasible = self.clock, self.infeasible
            twin.rows, twin.variables, twin.numbers = self.rows, self.variables, self.numbers
            twin.introduced, twin.constants = self.introduced, self.constants
            twin.cost, twin.symmetry, twin.shown, twin.hints = self.cost, self.symmetry, self.shown, self.hints
            twin.branchings, twin.branched, twin.grids = self.branchings, self.branched, self.grids
            twin.staged_first, twin.staged_start = self.staged_first, self.staged_start
        return twin
