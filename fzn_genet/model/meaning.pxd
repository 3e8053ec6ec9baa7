from fzn_genet.core.types cimport Value, Wide
from fzn_genet.model.model cimport Kind, Model, Row

cdef bint calculate(Kind kind, Value x, Value y, Wide* result) noexcept nogil
cdef bint evaluate(Model model, const Row* row, const Value* values, Wide* result) noexcept nogil
cdef bint holds(Model model, const Row* row, const Value* values) noexcept nogil
