"""FlatZinc's integer and Boolean builtins as rows."""
from fzn_genet.core.types cimport UNBOUNDED, Value, Var, Wide, magnitude
from fzn_genet.flatzinc.call cimport Call
from fzn_genet.flatzinc.scanner cimport Sort
from fzn_genet.model.model cimport TRUE, Kind

cdef enum Comparison:
    SAME
    OTHER
    UP_TO
    BELOW


cdef void add_builtins(Predicates table):
    table.add("int_eq bool_eq bool2int", compare, 2, SAME, True)
    table.add("int_ne bool_ne bool_xor bool_not", compare, 2, OTHER, True)
    table.add("int_le bool_le", compare, 2, UP_TO, True)
    table.add("int_lt bool_lt", compare, 2, BELOW, True)
    table.add("int_lin_eq bool_lin_eq", linear, 3, SAME, True)
    table.add("int_lin_ne bool_lin_ne", linear, 3, OTHER, True)
    table.add("int_lin_le bool_lin_le", linear, 3, UP_TO, True)
    table.add("int_lin_lt bool_lin_lt", linear, 3, BELOW, True)
    table.add("bool_clause", clause, 2, 0, True)
    table.add("bool_or", connect_pair, 2, 1, True)
    table.add("bool_and", connect_pair, 2, 2, True)
    table.add("array_bool_or", connect_array, 1, False, True)
    table.add("array_bool_and", connect_array, 1, True, True)
    table.add("array_bool_xor", parity, 1, 0, True)
    table.add("int_plus", plus, 3)
    table.add("int_times", operation, 3, Kind.PRODUCT)
    table.add("int_div", operation, 3, Kind.QUOTIENT)
    table.add("int_mod", operation, 3, Kind.REMAINDER)
    table.add("int_pow int_pow_fixed", operation, 3, Kind.POWER)
    table.add("int_abs", operation, 2, Kind.ABSOLUTE)
    table.add("int_max", operation, 3, Kind.MAXIMUM)
    table.add("int_min", operation, 3, Kind.MINIMUM)
    table.add("array_int_maximum", extremum, 2, Kind.MAXIMUM)
    table.add("array_int_minimum", extremum, 2, Kind.MINIMUM)
    table.add("array_int_element array_var_int_element array_bool_element array_var_bool_element", element, 3)
    table.add("genet_element", shifted_element, 4)
    table.add("genet_element_2d", element_2d, 7)


cdef inline Kind kind_of(Call call) noexcept nogil:
    return Kind.EQUAL if call.variant <= OTHER else Kind.AT_MOST


cdef int compare(Call call) except -1 nogil:
    x, y = call.variable(0), call.variable(1)
    if call.variant == OTHER and call.truth == TRUE and call.model.is_boolean(x) and call.model.is_boolean(y):
        call.model.relate(Kind.EQUAL, 1, x, 1, y, 1, TRUE)
        return 0
    truth = call.negated_truth() if call.variant == OTHER else call.truth
    call.model.relate(kind_of(call), 1, x, -1, y, -1 if call.variant == BELOW else 0, truth)
    return 0


cdef int linear(Call call) except -1 nogil:
    cdef Value bound = 0
    truth = call.negated_truth() if call.variant == OTHER else call.truth
    call.put_variables(1, call.numbers(0, call.model.numbers))
    if call.arguments[2].sort == Sort.NUMBER:
        bound = call.arguments[2].payload
    else:
        call.model.term(-1, call.variable(2))
    if call.variant == BELOW:
        call.model.term(1, TRUE)
    call.model.close(kind_of(call), truth, bound)
    return 0


cdef int clause(Call call) except -1 nogil:
    call.booleans(0, call.xs)
    call.booleans(1, call.ys)
    for x in call.xs:
        call.model.term(-1, x)
    for y in call.ys:
        call.model.term(1, y)
    call.model.close(Kind.AT_MOST, call.truth, <Value>call.ys.size() - 1)
    return 0


cdef int connect_pair(Call call) except -1 nogil:
    call.model.relate(Kind.AT_MOST, -1, call.boolean(0), -1, call.boolean(1), -call.variant, call.truth)
    return 0


cdef int connect_array(Call call) except -1 nogil:
    cdef Value count = call.booleans(0, call.xs)
    for x in call.xs:
        call.model.term(-1, x)
    call.model.close(Kind.AT_MOST, call.truth, -count if call.variant else -1)
    return 0


cdef int parity(Call call) except -1 nogil:
    call.booleans(0, call.xs)
    call.put_variables(0)
    call.model.close(Kind.PARITY, call.truth)
    return 0


cdef int plus(Call call) except -1 nogil:
    call.model.term(1, call.variable(0))
    call.model.relate(Kind.EQUAL, 1, call.variable(1), -1, call.variable(2), 0, TRUE)
    return 0


cdef int operation(Call call) except -1 nogil:
    cdef int last = call.arguments.size() - 1
    for position in range(last):
        call.model.put(call.variable(position))
    call.model.close(<Kind>call.variant, call.variable(last))
    return 0


cdef int extremum(Call call) except -1 nogil:
    call.put_variables(1)
    call.model.close(<Kind>call.variant, call.variable(0))
    return 0


cdef int element(Call call) except -1 nogil:
    put_index(call, call.variable(0), 1, call.length(1))
    return close_element(call, 1, 1, 0)


cdef int shifted_element(Call call) except -1 nogil:
    put_index(call, call.variable(0), call.number(1), call.length(2))
    return close_element(call, 2, call.number(1), 0)


cdef int element_2d(Call call) except -1 nogil:
    first_row, first_column, columns = call.number(1), call.number(3), call.number(4)
    if not 0 < columns <= call.length(5) or call.length(5) % columns:
        call.reject("the array is not made of whole rows")
    if magnitude(<Wide>first_row * columns) + magnitude(first_column) > UNBOUNDED // 4:
        call.reject("its index arithmetic could pass 64 bits")
    put_index(call, call.variable(0), first_row, call.length(5) // columns)
    put_index(call, call.variable(2), first_column, columns)
    return close_element(call, 5, first_row * columns + first_column, columns)


cdef void put_index(Call call, Var index, Value first, int count) noexcept nogil:
    call.model.restrict(index, first, <Wide>first + count - 1)
    call.model.put(index)


cdef int close_element(Call call, int entries, Value offset, int width) except -1 nogil:
    """The result follows the entries among the arguments."""
    if not call.tables.count(call.arguments[entries].payload):
        for index in range(call.length(entries)):
            if call.item(entries, index).sort != Sort.NUMBER:
                call.put_variables(entries)
                call.model.close(Kind.ELEMENT, call.variable(entries + 1), offset, width)
                return 0
    call.model.close(Kind.LOOKUP, call.variable(entries + 1), offset, width)
    return call.share_table(entries)
