"""What the recognisers ask about a model: the terms of its cost, and which variables follow from just one other."""
from cython cimport final

from fzn_genet.core.types cimport LIMIT, NONE, Wide, absolute, magnitude, saturate
from fzn_genet.model.meaning cimport evaluate
from fzn_genet.model.model cimport Kind
from fzn_genet.presolve.plan cimport coefficient_of

cdef int LONGEST_CHAIN = 4


@final
cdef class Survey:
    def __init__(self, Model model):
        self.model, self.occurrences = model, Occurrences(model)
        with nogil:
            self.definer, self.scratch = self.occurrences.computing, model.low
            for index in range(model.rows.size()):
                row = &model.rows[index]
                if row.kind == Kind.EQUAL and model.is_true(row.result) and row.defines != NONE:
                    if self.definer[row.defines] == NONE and absolute(coefficient_of(model, row, row.defines)) == 1:
                        self.definer[row.defines] = index
            if model.cost != NONE:
                unfold_cost(self)

    @property
    def cost_term_count(self):
        return self.cost_terms.size()

    cdef bint is_constraint(self, int index) noexcept nogil:
        """Rather than the definition of a variable."""
        cdef Row* row = &self.model.rows[index]
        for var in self.model.scope(row)[:row.arity if row.kind == Kind.EQUAL else 0]:
            if self.definer[var] == index:
                return False
        return row.kind != Kind.DROPPED and self.definer[row.result] != index

    cdef Var sole_input(self, Var var) noexcept nogil:
        cdef Var found = NONE
        cdef Row* row
        if self.definer[var] == NONE:
            return NONE
        row = &self.model.rows[self.definer[var]]
        for other in self.model.scope(row)[:row.arity if row.arity <= 2 else 0]:
            if other != var and not self.model.is_fixed(other):
                if found != NONE:
                    return NONE
                found = other
            elif other == var == row.result:
                return NONE
        return found

    cdef Var source_of(self, Var var) noexcept nogil:
        for _ in range(LONGEST_CHAIN):
            if self.sole_input(var) != NONE:
                var = self.sole_input(var)
        return var

    cdef Value value_at(self, Var var, Var source, Value value) noexcept nogil:
        """Of a variable when its source has this value."""
        cdef Wide result = 0
        if var == source:
            return value
        cdef Row* row = &self.model.rows[self.definer[var]]
        cdef Var input = self.sole_input(var)
        value = self.value_at(input, source, value)
        if row.result != var:
            result = row.constant - <Wide>coefficient_of(self.model, row, input) * value
            return saturate(result * coefficient_of(self.model, row, var))
        self.scratch[input] = value
        evaluate(self.model, row, self.scratch.data(), &result)
        return saturate(result)


cdef void unfold_cost(Survey self) noexcept nogil:
    cdef vector[Setting] pending
    cdef vector[char] used
    cdef Setting term
    cdef Row* row
    used.resize(self.model.rows.size())
    pending.push_back(Setting(self.model.cost, 1))
    while not pending.empty():
        term = pending.back()
        pending.pop_back()
        index = summing_row(self, term.var, used)
        if index == NONE or magnitude(term.value) * weight_of(self.model, &self.model.rows[index]) > LIMIT // 1024:
            self.cost_terms.push_back(term)
            continue
        row, used[index], self.definer[term.var] = &self.model.rows[index], True, index
        self.subtotals.push_back(term)
        own = coefficient_of(self.model, row, term.var)
        self.cost_constant += term.value * own * row.constant
        for i in range(row.arity):
            if self.model.scope(row)[i] != term.var:
                pending.push_back(Setting(self.model.scope(row)[i], -term.value * own * self.model.data(row)[i]))


cdef Wide weight_of(Model model, const Row* row) noexcept nogil:
    cdef Wide total = magnitude(row.constant)
    for i in range(row.arity):
        var = model.scope(row)[i]
        total += magnitude(model.data(row)[i]) * max(-model.low[var], model.high[var])
    return total


cdef int summing_row(Survey self, Var var, vector[char]& used) noexcept nogil:
    cdef Row* row
    for index in self.occurrences.of(var)[:self.occurrences.count(var)]:
        row = &self.model.rows[index]
        if row.kind != Kind.EQUAL or not self.model.is_true(row.result) or used[index]:
            continue
        if self.definer[var] == index or self.definer[var] == NONE and (
            var == self.model.cost
            or self.occurrences.count(var) == 2 and row.defines == NONE and not self.model.is_boolean(var)
        ):
            if absolute(coefficient_of(self.model, row, var)) == 1:
                return index
    return NONE
