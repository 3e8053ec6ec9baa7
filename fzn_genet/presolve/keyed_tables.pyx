"""A table in which one or two columns determine the rest becomes a look-up for each of the rest."""
from libcpp.vector cimport vector

from fzn_genet.core.types cimport NONE, Value, Var
from fzn_genet.model.model cimport TRUE, Kind, Model, Row
from fzn_genet.presolve.plan cimport Plan

cdef int WIDEST_TABLE = 8  # columns, for trying pairs of them
cdef int SPARSEST = 4  # key values for each tuple


def unfold_keyed_tables(Plan plan):
    cdef Model model = plan.model
    with nogil:
        for index in range(model.rows.size()):
            if model.rows[index].kind == Kind.TABLE and unfold(model, model.rows[index]):
                model.rows[index].kind = Kind.DROPPED


cdef bint unfold(Model model, Row row) noexcept nogil:
    cdef vector[int] tuple_for
    if row.arity == 2 and model.count(model.scope(&row)[0]) * model.count(model.scope(&row)[1]) <= 16:
        return False
    for key in range(row.arity):
        if index_tuples(model, &row, NONE, key, tuple_for):
            add_lookups(model, row, NONE, key, tuple_for)
            return True
    for second in range(row.arity if 2 < row.arity <= WIDEST_TABLE else 0):
        for first in range(second):
            if index_tuples(model, &row, first, second, tuple_for):
                add_lookups(model, row, first, second, tuple_for)
                return True
    return False


cdef inline Value width_of(Model model, const Row* row, int column) noexcept nogil:
    return 1 if column == NONE else model.high[model.scope(row)[column]] - model.low[model.scope(row)[column]] + 1


cdef bint index_tuples(Model model, const Row* row, int first, int second, vector[int]& tuple_for) noexcept nogil:
    """Finds where the one possible tuple for each key starts. False if some key has two, or most have none."""
    cdef Var* scope = model.scope(row)
    cdef Value* values
    cdef Value most = SPARSEST * (row.size // row.arity), key
    cdef bint possible
    if max(width_of(model, row, first), width_of(model, row, second)) > most:
        return False
    if width_of(model, row, first) * width_of(model, row, second) > most:
        return False
    tuple_for.assign(width_of(model, row, first) * width_of(model, row, second), NONE)
    for index in range(row.size // row.arity):
        values, possible = model.data(row) + index * row.arity, True
        for column in range(row.arity):
            possible &= model.contains(scope[column], values[column])
        if possible:
            key = values[second] - model.low[scope[second]]
            key += 0 if first == NONE else (values[first] - model.low[scope[first]]) * width_of(model, row, second)
            if tuple_for[key] != NONE:
                return False
            tuple_for[key] = index * row.arity
    return first == NONE or scope[first] != scope[second]


cdef void add_lookups(Model model, Row row, int first, int second, vector[int]& tuple_for) noexcept nogil:
    """The key's own column gets a look-up that says whether the key has a tuple."""
    cdef Var j = model.scope(&row)[second], i = NONE if first == NONE else model.scope(&row)[first], result
    cdef Value width = 0 if first == NONE else width_of(model, &row, second), found = 0
    for start in tuple_for:
        found += start != NONE
    for column in range(row.arity):
        result = TRUE if column == second else model.scope(&row)[column]
        if column == first or column == second and found == model.count(j) * (1 if i == NONE else model.count(i)):
            continue
        for start in tuple_for:
            if column == second:
                model.put_number(start != NONE)
            else:
                model.put_number(model.low[result] if start == NONE else model.data(&row)[start + column])
        if i != NONE:
            model.put(i)
        model.put(j)
        model.close(Kind.LOOKUP, result, model.low[j] + (0 if i == NONE else width * model.low[i]), width)
