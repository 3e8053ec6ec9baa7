"""Number types, and the arithmetic that C leaves out."""
from libc.stdint cimport int32_t, int64_t

ctypedef int64_t Value
ctypedef int32_t Var
ctypedef int64_t Work  # counted effort; one unit takes a few nanoseconds

cdef extern from *:
    ctypedef long long Wide "__int128"  # holds any product of two values
    const Value UNBOUNDED "INT64_MAX"  # the bound of a `var int`
    const Value LIMIT "(INT64_C(1) << 61)"  # after presolve no term or sum passes this, so differences are safe

cdef enum:
    NONE = -1

cdef struct Interval:
    Value low, high


cdef inline Value absolute(Value value) noexcept nogil:
    return -value if value < 0 else value


cdef inline Wide magnitude(Wide value) noexcept nogil:
    return -value if value < 0 else value


cdef inline Wide wide_min(Wide a, Wide b) noexcept nogil:
    return a if a < b else b


cdef inline Wide wide_max(Wide a, Wide b) noexcept nogil:
    return a if a > b else b


cdef inline Value saturate(Wide value) noexcept nogil:
    return <Value>wide_max(-UNBOUNDED, wide_min(value, UNBOUNDED))


cdef inline Value clamp(Value value, Value low, Value high) noexcept nogil:
    return low if value < low else high if value > high else value


cdef inline Value excess(Value value, Value low, Value high) noexcept nogil:
    """How far a value lies outside low..high."""
    return low - value if value < low else value - high if value > high else 0


cdef inline Value floor_div(Value a, Value b) noexcept nogil:
    return a * b if b == 1 or b == -1 else a // b - (a % b != 0 and (a < 0) != (b < 0))


cdef inline Value ceil_div(Value a, Value b) noexcept nogil:
    return -floor_div(-a, b)


cdef inline Wide wide_floor_div(Wide a, Wide b) noexcept nogil:
    return a // b - (a % b != 0 and (a < 0) != (b < 0))


cdef inline Wide wide_ceil_div(Wide a, Wide b) noexcept nogil:
    return -wide_floor_div(-a, b)


cdef inline Work luby(Work index) noexcept nogil:
    """Term `index`, from 1, of the restart sequence 1 1 2 1 1 2 4."""
    cdef Work full
    while True:
        full = 1
        while full < index:
            full = 2 * full + 1
        if full == index:
            return (full + 1) // 2
        index -= full // 2
