"""A table in which one or two columns determine the rest becomes a look-up for each of the rest.

An equality that leaves each value of one variable a single partner in another, as |x - y| = 7 may, is such a table.
"""
from libcpp.vector cimport vector

from fzn_genet.core.types cimport NONE, Value, Var
from fzn_genet.model.model cimport TRUE, Kind, Model, Row
from fzn_genet.presolve.plan cimport Plan

cdef int WIDEST_TABLE = 8  # columns, for trying pairs of them
cdef Value MOST_PARTNERS = 256
cdef int SPARSEST = 4  # key values for each tuple


def unfold_keyed_tables(Plan plan):
    cdef Model model = plan.model
    with nogil:
        for index in range(model.rows.size()):
            if model.rows[index].kind == Kind.EQUAL and model.rows[index].arity == 3:
                tabulate_partners(model, model.rows[index])
        for index in range(model.rows.size()):
            if model.rows[index].kind == Kind.TABLE and unfold(model, model.rows[index]):
                model.rows[index].kind = Kind.DROPPED


cdef void tabulate_partners(Model model, Row row) noexcept nogil:
    """For a*x + b*y + c*t = constant, where t has a few scattered values."""
    cdef vector[Value] values, offsets, pairs
    cdef int narrow = 0
    for i in range(3):
        narrow = i if model.count(model.scope(&row)[i]) < model.count(model.scope(&row)[narrow]) else narrow
    t, x, y = model.scope(&row)[narrow], model.scope(&row)[(narrow + 1) % 3], model.scope(&row)[(narrow + 2) % 3]
    c, a, b = model.data(&row)[narrow], model.data(&row)[(narrow + 1) % 3], model.data(&row)[(narrow + 2) % 3]
    if not model.is_true(row.result) or not model.has_holes(t) or model.count(t) > 4 or model.count(x) > MOST_PARTNERS:
        return
    model.list_values(x, values)
    model.list_values(t, offsets)
    for value in values:
        partners = 0
        for offset in offsets:
            rest = row.constant - a * value - c * offset
            if rest % b == 0 and model.contains(y, rest // b):
                partners += 1
                pairs.push_back(value)
                pairs.push_back(rest // b)
        if partners > 1:
            return
    for number in pairs:
        model.put_number(number)
    model.put(x)
    model.put(y)
    model.close(Kind.TABLE, TRUE)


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
    most = max(most, 2048) if first == NONE else most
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
