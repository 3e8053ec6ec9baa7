from cython cimport final
from libcpp.unordered_map cimport unordered_map
from libcpp.vector cimport vector

from fzn_genet.core.types cimport Interval, Value, Var
from fzn_genet.model.domains cimport Domains

# Every row reads `result = f(scope, data)`. Booleans are the integers 0 and 1, and constants are fixed variables.
cpdef enum Kind:
    DROPPED
    # Relations: the result is their truth, so TRUE enforces one and FALSE forbids it.
    AT_MOST  # sum(data * scope) <= constant. Clauses and conjunctions are rows of this kind too
    EQUAL  # sum(data * scope) == constant
    MEMBER  # scope[0] lies in the runs of data
    PARITY  # an odd number of the scope is true
    # Functions
    PRODUCT
    QUOTIENT
    REMAINDER
    POWER
    ABSOLUTE
    MAXIMUM
    MINIMUM
    LOOKUP  # data[i - constant], or data[width * i + j - constant] if width is not 0; the scope is i or i, j
    ELEMENT  # the same, where the entries are variables that follow the indices in the scope
    NVALUE
    # Globals: the result is always TRUE
    ALL_DIFFERENT  # but for values in the runs of data
    CIRCUIT  # nodes count from constant
    SUBCIRCUIT
    INVERSE  # the scope is f, g; data is the first index of each
    TABLE  # data is the tuples, one after another
    REGULAR  # `width` symbols count from constant; data is the start state, then for each state its acceptance
    #          and its transitions. States count from 1, and 0 rejects
    LOADS  # the scope is `width` items, then loads; data is each item's weight, then each load's distinct value
    CUMULATIVE  # the scope is `width` starts, durations and demands, then the capacity
    DISJUNCTIVE  # the scope is `width` starts, durations and presence flags
    DIFFN  # the scope is `width` x, y, dx and dy
    CONNECTED  # the scope is `width` nodes, then edges; data is each edge's two ends. The chosen ones are in one piece

cdef enum:
    FALSE = 0  # every model starts with these two constants
    TRUE = 1

cdef struct Row:
    Kind kind
    Var result
    Var defines  # the variable that the compiler says this row computes; only a hint
    int first, arity  # its scope, in `variables`
    int start, size  # its data, in `numbers`; rows may share a table
    int width
    int line  # in the FlatZinc file
    Value constant

cpdef enum VariableRule:
    INPUT_ORDER
    FIRST_FAIL
    ANTI_FIRST_FAIL
    SMALLEST
    LARGEST
    DOM_W_DEG

cpdef enum ValueRule:
    LOWEST
    HIGHEST
    MEDIAN
    RANDOM
    LOWER_HALF
    UPPER_HALF

cdef struct Branching:
    int first, count  # its variables, in `branched`
    VariableRule variable_rule
    ValueRule value_rule

cdef struct Grid:  # an array as the modeller declared it
    vector[Interval] indices
    vector[Var] cells  # in row-major order

cdef struct Setting:
    Var var
    Value value


@final
cdef class Assignment:
    cdef vector[Value] values


@final
cdef class Model(Domains):
    cdef vector[Row] rows
    cdef vector[Var] variables
    cdef vector[Value] numbers
    cdef vector[char] introduced  # by the compiler, rather than declared by the modeller
    cdef unordered_map[Value, Var] constants
    cdef readonly Var cost  # to be minimised; NONE for a satisfaction problem
    cdef readonly Var symmetry  # a Boolean that implies the symmetry-breaking constraints, or NONE
    cdef vector[Branching] branchings
    cdef vector[Var] branched
    cdef vector[Setting] hints
    cdef vector[Var] shown  # solutions that agree on these count as one
    cdef vector[Grid] grids
    cdef int staged_first, staged_start, line

    cdef Var new_variable(self, Value low, Value high) noexcept nogil
    cdef Var constant(self, Value value) noexcept nogil

    # A row is staged with put, put_number and term, then closed. The pointer lasts until the next row.
    cdef Row* close(self, Kind kind, Var result, Value constant=*, int width=*) noexcept nogil
    cdef Var define(self, Kind kind, Value constant=*, int width=*) noexcept nogil
    cdef Row* relate(self, Kind kind, Value a, Var x, Value b, Var y, Value constant, Var result) noexcept nogil
    cdef Var equals(self, Var x, Value value) noexcept nogil
    cdef Var negation(self, Var boolean) noexcept nogil
    cdef void conjoin(self, vector[Var]& booleans, Var truth) noexcept nogil
    cpdef Model copy(self)

    cdef inline void put(self, Var var) noexcept nogil:
        self.variables.push_back(var)

    cdef inline void put_number(self, Value number) noexcept nogil:
        self.numbers.push_back(number)

    cdef inline void term(self, Value coefficient, Var var) noexcept nogil:
        self.numbers.push_back(coefficient)
        self.variables.push_back(var)

    cdef inline Var* scope(self, const Row* row) noexcept nogil:
        return self.variables.data() + row.first

    cdef inline Value* data(self, const Row* row) noexcept nogil:
        return self.numbers.data() + row.start

    cdef inline bint is_true(self, Var boolean) noexcept nogil:
        return self.low[boolean] == 1

    cdef inline bint is_false(self, Var boolean) noexcept nogil:
        return self.high[boolean] == 0


cdef inline bint is_linear(const Row* row) noexcept nogil:
    return row.kind == AT_MOST or row.kind == EQUAL


cdef inline bint is_relation(const Row* row) noexcept nogil:
    return AT_MOST <= row.kind <= PARITY


cdef inline bint is_function(const Row* row) noexcept nogil:
    return PRODUCT <= row.kind <= NVALUE


cdef inline int index_count(const Row* row) noexcept nogil:
    """Of a LOOKUP or an ELEMENT."""
    return 2 if row.width else 1


cdef inline int entry_count(const Row* row) noexcept nogil:
    return row.size if row.kind == LOOKUP else row.arity - index_count(row)


cdef inline Value entry_at(const Row* row, Value i, Value j) noexcept nogil:
    return (row.width * i + j if row.width else i) - row.constant


cdef inline int first_from(const Setting* settings, int count, Value value) noexcept nogil:
    """Among settings sorted by value, the place of the first whose value is not below this one."""
    cdef int first = 0, middle
    while first < count:
        middle = (first + count) // 2
        if settings[middle].value < value:
            first = middle + 1
        else:
            count = middle
    return first
