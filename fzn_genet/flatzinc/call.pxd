from cython cimport final
from libcpp.string_view cimport string_view
from libcpp.unordered_map cimport unordered_map
from libcpp.vector cimport vector

from fzn_genet.core.types cimport Interval, Value, Var
from fzn_genet.flatzinc.names cimport Names
from fzn_genet.flatzinc.scanner cimport Scanner, Span, Term
from fzn_genet.model.model cimport Model, Setting

cdef enum:
    LARGEST_UNIVERSE = 10_000_000  # values in one set variable

# A set variable is a Boolean for each value that it may hold, sorted by value.
ctypedef vector[Setting] Members


@final
cdef class Call:
    cdef Scanner scanner
    cdef Model model
    cdef vector[Members] set_variables
    cdef unordered_map[Value, Span] tables  # where each constant array already stands in the model's numbers
    cdef vector[char] used  # by entry of the table of predicates

    cdef string_view name
    cdef vector[Term] arguments
    cdef int variant  # tells apart the predicates that share one lowering
    cdef Var truth  # TRUE, unless the call is reified
    cdef vector[Var] xs, ys  # scratch
    cdef vector[Value] values

    # Each of these raises an error that names the call if an argument is of the wrong sort.
    cdef int reject(self, const char* reason) except -1 nogil
    cdef Var as_variable(self, Term term) except -1 nogil
    cdef int as_members(self, Term term, Members& members) except -1 nogil
    cdef Var variable(self, int position) except -1 nogil
    cdef Var boolean(self, int position) except -1 nogil
    cdef Value number(self, int position) except? -1 nogil
    cdef int length(self, int position) except -1 nogil
    cdef Term item(self, int position, int index) noexcept nogil
    cdef int variables(self, int position, vector[Var]& variables) except -1 nogil
    cdef int booleans(self, int position, vector[Var]& booleans) except -1 nogil
    cdef int numbers(self, int position, vector[Value]& numbers) except -1 nogil
    cdef int runs(self, Term term, vector[Interval]& runs) except -1 nogil

    cdef int put_variables(self, int position, int length=*) except -1 nogil
    cdef int put_runs(self, int position) except -1 nogil
    cdef int share_table(self, int position) except -1 nogil
    cdef Var negated_truth(self) noexcept nogil


ctypedef int (*Lowering)(Call call) except -1 nogil


@final
cdef class Predicates:
    cdef list names
    cdef vector[Lowering] lowerings
    cdef vector[int] arities, variants, forms
    cdef Names index

    cdef void add(self, str names, Lowering lowering, int arity, int variant=*, bint reifiable=*)
    cdef int lower(self, Call call) except -1 nogil
