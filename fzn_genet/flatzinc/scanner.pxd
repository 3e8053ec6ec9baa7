from cython cimport final
from libcpp.string_view cimport string_view
from libcpp.vector cimport vector

from fzn_genet.core.types cimport Interval, Value
from fzn_genet.flatzinc.names cimport Names

cdef enum Sort:
    NUMBER  # the payload is its value; Booleans are 0 and 1
    VARIABLE  # the payload is a model variable
    SET  # the payload indexes `sets`
    SET_VARIABLE  # the payload indexes the lowering's set variables
    ARRAY  # the payload indexes `arrays`
    FLOAT

cdef struct Term:
    Sort sort
    Value payload

cdef struct Span:
    int first, count


@final
cdef class Scanner:
    cdef bytes source
    cdef str name
    cdef const char* at
    cdef const char* end
    cdef int line
    cdef Names names
    cdef vector[Term] meanings  # of the names
    cdef vector[Term] items  # of every array
    cdef vector[Span] arrays
    cdef vector[Interval] runs  # of every set
    cdef vector[Span] sets

    cdef void declare(self, string_view name, Term meaning) noexcept nogil
    cdef int fail(self, str message) except -1
    cdef int expected(self, const char* what) except -1 nogil
    cdef char peek(self) noexcept nogil
    cdef bint take(self, const char* text) noexcept nogil
    cdef int expect(self, const char* text) except -1 nogil
    cdef string_view word(self) noexcept nogil
    cdef bint take_word(self, const char* text) noexcept nogil
    cdef Value integer(self) except? -1 nogil
    cdef int term(self, Term* term) except -1 nogil
    cdef int skip_group(self) except -1 nogil
    cdef Term close_array(self, int first) noexcept nogil


cdef inline str text_of(string_view word):
    return word.data()[:word.size()].decode(errors="replace")
