from fzn_genet.core.types cimport Value, Var, Wide
from fzn_genet.model.model cimport Kind, Model, Row

cdef struct Range:
    Wide low, high

cdef enum Connective:
    NEITHER
    ANY_OF
    ALL_OF

cdef Range sum_range(Model model, const Row* row) noexcept nogil
cdef Range calculation_range(Kind kind, Value x_low, Value x_high, Value y_low, Value y_high) noexcept nogil
cdef Range result_range(Model model, const Row* row) noexcept nogil
cdef Connective connective(Model model, const Row* row) noexcept nogil


cdef inline Range term_range(Model model, Value coefficient, Var var) noexcept nogil:
    if coefficient > 0:
        return Range(<Wide>coefficient * model.low[var], <Wide>coefficient * model.high[var])
    return Range(<Wide>coefficient * model.high[var], <Wide>coefficient * model.low[var])
