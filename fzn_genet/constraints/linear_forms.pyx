"""The linear rows that each kind implies. A kind that has none here is left to its propagator alone."""
from cython cimport final
from libcpp.map cimport map
from libcpp.pair cimport pair
from libcpp.vector cimport vector

from fzn_genet.complete.literals cimport Literal, always, at_least, at_most, negated, never, plus, truth_of
from fzn_genet.complete.program cimport Term
from fzn_genet.core.types cimport LIMIT, NONE, Value, Var, Wide, absolute
from fzn_genet.model.domains cimport runs_contain
from fzn_genet.model.model cimport Kind, Model, Row, entry_at, entry_count, index_count

cdef Value MOST_LABELS = 2048
cdef int MOST_TUPLES = 400
cdef Value LARGEST_FACTOR = 1 << 30


cdef LinearProgram linearise(Solver solver, Survey survey):
    """At the solver's root."""
    cdef Forms forms = Forms(solver)
    with nogil:
        forms.add_model(survey)
    return forms.program


@final
cdef class Forms:
    cdef LinearProgram program
    cdef Solver solver
    cdef Model model
    cdef map[pair[Var, Value], Var] tests  # the model's own Booleans for `x = v`
    cdef vector[char] is_labelled  # a row has used such a literal of it
    cdef vector[Value] values  # what `list_labels` has found
    cdef vector[Literal] labels

    def __init__(self, Solver solver):
        self.program, self.solver, self.model = LinearProgram(solver), solver, solver.model
        self.is_labelled.resize(solver.tested.size())

    cdef void add_model(self, Survey survey) noexcept nogil:
        """The cost is spelled out as its terms, and so needs no row unless another reads it."""
        cdef int count = survey.model.rows.size(), spare = NONE
        if self.model.cost != NONE:
            self.program.constant = survey.cost_constant
            for term in survey.cost_terms:
                self.program.add(term.value, term.var)
            self.program.close_cost()
            if survey.subtotals.size() and survey.occurrences.count(self.model.cost) == 1:
                spare = survey.definer[self.model.cost]
        for index in range(count):
            row = &self.model.rows[index]
            if is_test(self.model, row):
                self.tests[pair[Var, Value](self.model.scope(row)[0], row.constant)] = row.result
                self.is_labelled[self.model.scope(row)[0]] = True
        for index in range(count):
            if index != spare and not self.program.is_full():
                self.add_row(&self.model.rows[index])
        for var in range(self.is_labelled.size()):
            if self.is_labelled[var]:
                self.tie_labels(var)
        self.solver.work += 30 * (self.program.terms.size() + count)

    cdef void add_row(self, const Row* row) noexcept nogil:
        cdef Var* scope = self.model.scope(row)
        cdef Literal truth = truth_of(row.result)
        if (row.kind == Kind.AT_MOST or row.kind == Kind.MEMBER) and row.arity == 1 and self.add_subset(row):
            return
        if row.kind == Kind.AT_MOST:
            self.add_inequality(row, 1, row.constant, truth)
            self.add_inequality(row, -1, -1 - row.constant, negated(truth))
        elif row.kind == Kind.EQUAL and self.solver.holds(truth):
            self.stage(row, 1, row.constant)
            self.program.close(True)
        elif row.kind == Kind.EQUAL and not is_test(self.model, row):
            self.add_inequality(row, 1, row.constant, truth)
            self.add_inequality(row, -1, -row.constant, truth)
        elif row.kind == Kind.MAXIMUM or row.kind == Kind.MINIMUM:
            self.add_extremum(row, 1 if row.kind == Kind.MAXIMUM else -1)
        elif row.kind == Kind.ABSOLUTE:
            self.compare(1, scope[0], -1, row.result, always())
            self.compare(-1, scope[0], -1, row.result, always())
        elif row.kind == Kind.PRODUCT:
            self.add_product(scope[0], scope[1], row.result)
        elif row.kind == Kind.LOOKUP:
            for position in range(index_count(row)):
                self.add_lookup(row, position)
        elif row.kind == Kind.ELEMENT and not row.width:
            self.add_element(row)
        elif Kind.ALL_DIFFERENT <= row.kind <= Kind.SUBCIRCUIT:
            self.add_distinct(scope, row.arity, self.model.data(row), row.size * (row.kind == Kind.ALL_DIFFERENT))
        elif row.kind == Kind.LOADS:
            self.add_loads(row)
        elif row.kind == Kind.TABLE and 0 < row.size <= MOST_TUPLES * row.arity:
            self.add_table(row)

    cdef void stage(self, const Row* row, Value sign, Value bound) noexcept nogil:
        self.program.constant = -bound
        for i in range(row.arity):
            self.program.add(sign * self.model.data(row)[i], self.model.scope(row)[i])

    cdef void compare(self, Value a, Var x, Value b, Var y, Literal condition) noexcept nogil:
        self.program.add(a, x)
        self.program.add(b, y)
        self.program.close_under(condition)

    cdef void add_inequality(self, const Row* row, Value sign, Value bound, Literal condition) noexcept nogil:
        """A row that leaves no term any room, such as a conjunction, is stronger term by term."""
        cdef Wide slack = bound
        cdef Value smallest = 0
        if self.solver.fails(condition):
            return
        for i in range(row.arity):
            var, coefficient = self.model.scope(row)[i], sign * self.model.data(row)[i]
            slack -= <Wide>coefficient * (self.solver.low(var) if coefficient > 0 else self.solver.high(var))
            if coefficient and not self.solver.is_fixed(var):
                smallest = min(smallest or absolute(coefficient), absolute(coefficient))
        if not 0 <= slack < smallest:
            self.stage(row, sign, bound)
            self.program.close_under(condition)
            return
        for i in range(row.arity):
            var, coefficient = self.model.scope(row)[i], sign * self.model.data(row)[i]
            if coefficient:
                self.program.constant = -self.solver.low(var) if coefficient > 0 else self.solver.high(var)
                self.program.add(1 if coefficient > 0 else -1, var)
                self.program.close_under(condition)

    cdef void add_extremum(self, const Row* row, Value sign) noexcept nogil:
        """Of `sign` times each variable, the result is the largest."""
        cdef Value floor = -LIMIT
        for var in self.model.scope(row)[:row.arity]:
            self.compare(sign, var, -sign, row.result, always())
        for var in self.model.scope(row)[:row.arity]:
            least = self.solver.least(plus(var) + (sign < 0))
            self.program.add(-sign, var)
            self.program.constant += least
            floor = max(floor, least)
        self.program.add(sign, row.result)
        self.program.constant -= floor
        self.program.close(False)

    cdef void add_product(self, Var x, Var y, Var product) noexcept nogil:
        """McCormick's rows: (x - a) * (y - b) has a known sign where a and b are bounds."""
        for corner in range(4):
            a = self.solver.high(x) if corner & 1 else self.solver.low(x)
            b = self.solver.high(y) if corner & 2 else self.solver.low(y)
            if max(absolute(a), absolute(b)) < LARGEST_FACTOR:
                sign = -1 if corner == 0 or corner == 3 else 1
                self.program.constant = sign * a * b
                self.program.add(sign, product)
                self.compare(-sign * b, x, -sign * a, y, always())

    cdef bint find_label(self, Var x, Value value, Literal* label) noexcept nogil:
        """The literal for `x = value`, if the solver has one."""
        cdef pair[Var, Value] key = pair[Var, Value](x, value)
        cdef Var boolean = self.tests[key] if self.tests.count(key) else self.solver.equality(x, value)
        if not self.solver.allows(x, value):
            label[0] = never()
        elif boolean != NONE:
            label[0] = truth_of(boolean)
        elif value == self.solver.low(x) or value == self.solver.high(x):
            label[0] = at_most(plus(x), value) if value == self.solver.low(x) else at_least(plus(x), value)
        else:
            return False
        return True

    cdef bint list_labels(self, Var x) noexcept nogil:
        """Returns whether every value has one."""
        cdef Literal label
        cdef size_t kept = 0, missing = 0
        self.values.clear()
        self.labels.clear()
        if self.model.count(x) > MOST_LABELS:
            return False
        self.model.list_values(x, self.values)
        self.solver.work += 10 * self.values.size()
        for k in range(self.values.size()):
            if not self.find_label(x, self.values[k], &label):
                missing += 1
            elif not self.solver.fails(label):
                self.labels.push_back(label)
                self.values[kept] = self.values[k]
                kept += 1
        self.values.resize(kept)
        self.is_labelled[x] = True
        return missing == 0

    cdef void tie_labels(self, Var x) noexcept nogil:
        """To each other, and to the variable if that has a column."""
        cdef bint is_whole = self.list_labels(x)
        self.program.constant = -1
        for label in self.labels:
            self.program.add_literal(1, label)
        self.program.close(is_whole)
        for sign in range(-1, -1 if self.program.whole[x] == NONE else 2 - is_whole, 2):
            end = self.solver.low(x) if sign < 0 else self.solver.high(x)
            self.program.constant = -sign * end
            self.program.add(sign, x)
            for k in range(self.labels.size()):
                self.program.add_literal(sign * (end - self.values[k]), self.labels[k])
            self.program.close(is_whole)
            if not is_whole and self.find_label(x, end, &label):
                self.program.constant = 1 - sign * end
                self.program.add(sign, x)
                self.program.close_under(negated(label))

    cdef bint add_subset(self, const Row* row) noexcept nogil:
        """A test on one variable is the sum of the labels that pass it, if there is one for each value."""
        cdef Var x = self.model.scope(row)[0]
        cdef Value* data = self.model.data(row)
        if self.solver.equalities[x].empty() or not self.list_labels(x):
            return False
        self.program.add(-1, row.result)
        for k in range(self.labels.size()):
            value = self.values[k]
            if runs_contain(data, row.size, value) if row.kind == Kind.MEMBER else data[0] * value <= row.constant:
                self.program.add_literal(1, self.labels[k])
        self.program.close(True)
        return True

    cdef void add_lookup(self, const Row* row, int position) noexcept nogil:
        """With two indices, each bounds the result by the least entry of its line."""
        cdef Var* scope = self.model.scope(row)
        cdef Var other = scope[1 - position] if row.width else 0
        cdef Value least
        if self.solver.high(other) - self.solver.low(other) > MOST_LABELS or not self.list_labels(scope[position]):
            return
        self.program.add(-1, row.result)
        for k in range(self.labels.size()):
            least, value = self.solver.high(row.result), self.values[k]
            for partner in range(self.solver.low(other), self.solver.high(other) + 1 if row.width else 1):
                at = entry_at(row, partner if position else value, value if position else partner)
                least = min(least, self.model.data(row)[at]) if 0 <= at < row.size else least
            self.program.add_literal(max(least, self.solver.low(row.result)), self.labels[k])
        self.program.close(not row.width)
        self.solver.work += row.size

    cdef void add_element(self, const Row* row) noexcept nogil:
        cdef bint is_whole = self.list_labels(self.model.scope(row)[0])
        cdef Var* entries = self.model.scope(row) + 1
        for k in range(self.labels.size()):
            at = entry_at(row, self.values[k], 0)
            is_whole &= 0 <= at < entry_count(row)
            if 0 <= at < entry_count(row):
                self.compare(1, entries[at], -1, row.result, self.labels[k])
                self.compare(-1, entries[at], 1, row.result, self.labels[k])
        for side in range(2 * is_whole):
            self.program.add(2 * side - 1, row.result)
            for k in range(self.labels.size()):
                entry = entries[entry_at(row, self.values[k], 0)]
                self.program.add_literal(self.solver.least(plus(entry) + side), self.labels[k])
            self.program.close(False)

    cdef void add_distinct(self, Var* scope, int count, const Value* exceptions, int size) noexcept nogil:
        cdef map[Value, vector[Literal]] takers
        for var in scope[:count]:
            if self.solver.equalities[var].size() or self.model.count(var) <= 2:
                self.list_labels(var)
                for k in range(self.labels.size()):
                    takers[self.values[k]].push_back(self.labels[k])
        for entry in takers:
            if not runs_contain(exceptions, size, entry.first):
                self.program.constant = -1
                for label in entry.second:
                    self.program.add_literal(1, label)
                self.program.close(False)

    cdef void add_loads(self, const Row* row) noexcept nogil:
        cdef Var* scope = self.model.scope(row)
        cdef Value* data = self.model.data(row)
        cdef Literal label
        cdef bint is_known
        for load in range(row.width, row.arity):
            is_known = True
            for item in range(row.width):
                is_known = is_known and self.find_label(scope[item], data[load], &label)
            for item in range(row.width if is_known else 0):
                self.find_label(scope[item], data[load], &label)
                self.program.add_literal(data[item], label)
                self.is_labelled[scope[item]] = True
            if is_known:
                self.program.add(-1, scope[load])
                self.program.close(True)
            self.solver.work += 20 * row.width

    cdef void add_table(self, const Row* row) noexcept nogil:
        """A mixture of the tuples."""
        cdef int first = self.program.columns.size(), count = row.size // row.arity
        cdef Value* tuples = self.model.data(row)
        self.program.constant = -1
        for _ in range(count):
            self.program.staged.push_back(Term(self.program.new_helper(), 1))
        self.program.close(True)
        for position in range(row.arity):
            var = self.model.scope(row)[position]
            if not self.list_labels(var):
                self.program.add(-1, var)
                for k in range(count):
                    self.program.staged.push_back(Term(first + k, tuples[k * row.arity + position]))
                self.program.close(True)
                continue
            for at in range(self.labels.size()):
                self.program.add_literal(-1, self.labels[at])
                for k in range(count):
                    if tuples[k * row.arity + position] == self.values[at]:
                        self.program.staged.push_back(Term(first + k, 1))
                self.program.close(True)


cdef inline bint is_test(Model model, const Row* row) noexcept nogil:
    if row.kind != Kind.EQUAL or row.arity != 1 or model.data(row)[0] != 1:
        return False
    return model.count(model.scope(row)[0]) <= MOST_LABELS
