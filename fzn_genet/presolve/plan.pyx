"""The plan that local search follows, and helpers for the passes that make it."""
from cython cimport final
from libcpp.unordered_map cimport unordered_map

from fzn_genet.core.types cimport NONE, UNBOUNDED, Wide, saturate
from fzn_genet.model.meaning cimport evaluate
from fzn_genet.model.model cimport TRUE, Kind
from fzn_genet.model.ranges cimport result_range, sum_range, term_range


@final
cdef class Plan:
    def __init__(self, Model source):
        cdef Model model = source.copy()
        self.model, self.source_count = model, len(source)
        if model.symmetry == NONE or model.is_fixed(model.symmetry):
            return
        model.restrict(model.symmetry, 0, 0)
        for index in range(model.rows.size()):
            row = &model.rows[index]
            if row.kind == Kind.AT_MOST and model.is_true(row.result) and sum_range(model, row).high <= row.constant:
                row.kind = Kind.DROPPED

    @property
    def decisions(self):
        return [var for var in range(self.definer.size()) if self.is_decision(var)]

    cdef void derive_decisions(self, Value* values) noexcept nogil:
        """Those that the plan added, from the model's own variables."""
        for origin in self.origins:
            if origin.value == NONE or values[origin.source]:
                values[origin.var] = values[origin.source] if origin.value == NONE else origin.value

    cdef bint compute(self, const Row* row, Value* values) noexcept nogil:
        """Gives a definition's variables their values, from scratch. False if one falls outside its domain."""
        cdef Var* scope = self.model.scope(row)
        cdef Value* data = self.model.data(row)
        cdef Wide result = row.constant
        cdef unordered_map[Value, Value] totals
        cdef int count = row.width if row.kind == Kind.LOADS else row.arity // 2
        if row.kind == Kind.LOADS or row.kind == Kind.INVERSE:
            for i in range(count):
                totals[values[scope[i]]] += data[i] if row.kind == Kind.LOADS else data[0] + i
            for j in range(count, row.arity):
                values[scope[j]] = totals[data[j] if row.kind == Kind.LOADS else data[1] + j - count]
                if not self.model.contains(scope[j], values[scope[j]]):
                    return False
            return True
        if row.defines != row.result:
            for i in range(row.arity):
                result -= data[i] * values[scope[i]] if scope[i] != row.defines else 0
            result *= coefficient_of(self.model, row, row.defines)
        elif not evaluate(self.model, row, values, &result):
            return False
        values[row.defines] = saturate(result)
        return self.model.contains(row.defines, values[row.defines])


cdef Var define_sum(Model model, Value constant) noexcept nogil:
    """A variable for the staged terms plus a constant."""
    cdef Range total = Range(constant, constant), term
    cdef int count = model.variables.size() - model.staged_first
    cdef Var var
    if count == 0:
        return model.constant(constant)
    if count == 1 and model.numbers.back() == 1 and constant == 0:
        var = model.variables.back()
        model.variables.pop_back()
        model.numbers.pop_back()
        return var
    for i in range(count):
        term = term_range(model, model.numbers[model.staged_start + i], model.variables[model.staged_first + i])
        total = Range(total.low + term.low, total.high + term.high)
    var = model.new_variable(<Value>total.low, <Value>total.high)
    model.term(-1, var)
    model.close(Kind.EQUAL, TRUE, -constant).defines = var
    return var


cdef Value coefficient_of(Model model, const Row* row, Var var) noexcept nogil:
    for i in range(row.arity):
        if model.scope(row)[i] == var:
            return model.data(row)[i]
    return 0


cdef Range defined_range(Model model, const Row* row) noexcept nogil:
    """What a definition can give its variable, whatever that variable's own bounds."""
    if row.defines == row.result:
        return result_range(model, row)
    if row.kind != Kind.EQUAL:  # a global that computes several variables
        return Range(-UNBOUNDED, UNBOUNDED)
    cdef Value sign = coefficient_of(model, row, row.defines)
    cdef Range total = sum_range(model, row), own = term_range(model, sign, row.defines)
    total = Range(row.constant - total.high + own.high, row.constant - total.low + own.low)
    return total if sign > 0 else Range(-total.high, -total.low)


cdef bint is_partial(Model model, const Row* row) noexcept nogil:
    return Kind.QUOTIENT <= row.kind <= Kind.POWER and model.low[model.scope(row)[1]] <= 0
