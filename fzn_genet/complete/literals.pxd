"""Every fact in the complete search is a lower bound on a signed variable; a Boolean is a variable over 0..1."""
from fzn_genet.core.types cimport Value, Var

ctypedef int Side  # 2 * var for the variable itself, 2 * var + 1 for its negation

cdef packed struct Literal:  # side >= bound
    Value bound
    Side side


cdef inline Side plus(Var var) noexcept nogil:
    return 2 * var


cdef inline Side minus(Var var) noexcept nogil:
    return 2 * var + 1


cdef inline Literal at_least(Side side, Value bound) noexcept nogil:
    return Literal(bound, side)


cdef inline Literal at_most(Side side, Value bound) noexcept nogil:
    return Literal(-bound, side ^ 1)


cdef inline Literal negated(Literal literal) noexcept nogil:
    return Literal(1 - literal.bound, literal.side ^ 1)


cdef inline Literal truth_of(Var boolean) noexcept nogil:
    return Literal(1, 2 * boolean)


cdef inline Literal always() noexcept nogil:
    return Literal(0, 0)  # variable 0 is the constant 0


cdef inline Literal never() noexcept nogil:
    return Literal(1, 0)
