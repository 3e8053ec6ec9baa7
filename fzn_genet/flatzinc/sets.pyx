"""FlatZinc's set builtins, as rows over each set's membership Booleans."""
from libcpp.algorithm cimport sort, unique
from libcpp.vector cimport vector

from fzn_genet.core.types cimport Value, Var
from fzn_genet.flatzinc.call cimport Call, Members
from fzn_genet.flatzinc.scanner cimport Sort
from fzn_genet.model.model cimport FALSE, TRUE, Kind, Model, first_from

cdef enum Operation:
    SAME
    OTHER
    SUBSET
    SUPERSET
    UNION
    INTERSECTION
    DIFFERENCE
    SYMMETRIC_DIFFERENCE


cdef void add_sets(Predicates table):
    table.add("set_in", membership, 2, 0, True)
    table.add("set_eq", compare, 2, SAME, True)
    table.add("set_ne", compare, 2, OTHER, True)
    table.add("set_subset", compare, 2, SUBSET, True)
    table.add("set_superset", compare, 2, SUPERSET, True)
    table.add("set_le", order, 2, False, True)
    table.add("set_lt", order, 2, True, True)
    table.add("set_card", cardinality, 2)
    table.add("set_union", combine, 3, UNION)
    table.add("set_intersect", combine, 3, INTERSECTION)
    table.add("set_diff", combine, 3, DIFFERENCE)
    table.add("set_symdiff", combine, 3, SYMMETRIC_DIFFERENCE)
    table.add("array_set_element array_var_set_element", element, 3)


cdef Var flag(Members& members, Value value) noexcept nogil:
    """The Boolean for whether a set holds a value."""
    cdef size_t first = first_from(members.data(), members.size(), value)
    return members[first].var if first < members.size() and members[first].value == value else FALSE


cdef void list_universe(vector[Members]& sets, vector[Value]& universe) noexcept nogil:
    universe.clear()
    for i in range(sets.size()):
        for j in range(sets[i].size()):
            universe.push_back(sets[i][j].value)
    sort(universe.begin(), universe.end())
    universe.erase(unique(universe.begin(), universe.end()), universe.end())


cdef int read_sets(Call call, int count, vector[Members]& sets) except -1 nogil:
    """Reads the first arguments, and leaves every value that they may hold in `call.values`."""
    sets.resize(count)
    for position in range(count):
        call.as_members(call.arguments[position], sets[position])
    list_universe(sets, call.values)
    return 0


cdef Var either(Model model, Var x, Var y) noexcept nogil:
    model.term(-1, x)
    model.term(-1, y)
    return model.define(Kind.AT_MOST, -1)


cdef int membership(Call call) except -1 nogil:
    cdef Members members
    x = call.variable(0)
    if call.arguments[1].sort != Sort.SET_VARIABLE:
        call.model.put(x)
        call.put_runs(1)
        call.model.close(Kind.MEMBER, call.truth)
    elif call.model.is_fixed(x):
        member = flag(call.set_variables[call.arguments[1].payload], call.model.low[x])
        call.model.relate(Kind.EQUAL, 1, member, -1, call.truth, 0, TRUE)
    else:
        call.as_members(call.arguments[1], members)
        choose_member(call.model, x, members, call.truth)
    return 0


cdef void choose_member(Model model, Var x, Members& members, Var truth) noexcept nogil:
    cdef vector[Var] cases
    if model.count(x) < 4 * members.size() + 64 and model.count(x) == model.high[x] - model.low[x] + 1:
        model.put(x)
        for offset in range(model.count(x)):
            model.put(flag(members, model.low[x] + offset))
        model.close(Kind.ELEMENT, truth, model.low[x])
        return
    for member in members:
        model.term(-1, model.equals(x, member.value))
        model.term(-1, member.var)
        cases.push_back(model.define(Kind.AT_MOST, -2))
    for case in cases:
        model.term(-1, case)
    model.close(Kind.AT_MOST, truth, -1)


cdef int compare(Call call) except -1 nogil:
    cdef vector[Members] sets
    read_sets(call, 2, sets)
    call.xs.clear()
    for value in call.values:
        inner, outer = flag(sets[call.variant == SUPERSET], value), flag(sets[call.variant != SUPERSET], value)
        if call.variant > OTHER and (inner == FALSE or outer == TRUE):
            continue
        call.model.term(1, inner)
        call.model.term(-1, outer)
        call.xs.push_back(call.model.define(Kind.EQUAL if call.variant <= OTHER else Kind.AT_MOST))
    call.model.conjoin(call.xs, call.negated_truth() if call.variant == OTHER else call.truth)
    return 0


cdef int order(Call call) except -1 nogil:
    """Sets compare as their sorted lists do. At the first value that only one holds, the other either goes on to a
    larger value or has ended."""
    cdef vector[Members] sets
    cdef Var ordered = FALSE if call.variant else TRUE, a_goes_on = FALSE, b_goes_on = FALSE, a_ends
    read_sets(call, 2, sets)
    for i in range(<int>call.values.size() - 1, -1, -1):
        a, b, a_ends = flag(sets[0], call.values[i]), flag(sets[1], call.values[i]), call.model.negation(a_goes_on)
        call.model.put(a)
        call.model.put(b)
        call.model.put(ordered)
        call.model.put(a_ends)
        call.model.put(b_goes_on)
        call.model.put(ordered)
        ordered = call.model.new_variable(0, 1)
        call.model.close(Kind.ELEMENT, ordered, 0, 2)
        a_goes_on, b_goes_on = either(call.model, a, a_goes_on), either(call.model, b, b_goes_on)
    call.model.relate(Kind.EQUAL, 1, ordered, -1, call.truth, 0, TRUE)
    return 0


cdef int cardinality(Call call) except -1 nogil:
    cdef Members members
    call.as_members(call.arguments[0], members)
    for member in members:
        call.model.term(1, member.var)
    call.model.term(-1, call.variable(1))
    call.model.close(Kind.EQUAL, TRUE).defines = call.variable(1)
    return 0


cdef int combine(Call call) except -1 nogil:
    cdef vector[Members] sets
    read_sets(call, 3, sets)
    for value in call.values:
        a, b, result = flag(sets[0], value), flag(sets[1], value), flag(sets[2], value)
        if call.variant == SYMMETRIC_DIFFERENCE:
            call.model.relate(Kind.EQUAL, 1, a, 1, b, 1, result)
        elif call.variant == DIFFERENCE:
            call.model.relate(Kind.AT_MOST, -1, a, 1, b, -1, result)
        else:
            call.model.relate(Kind.AT_MOST, -1, a, -1, b, -1 if call.variant == UNION else -2, result)
    return 0


cdef int element(Call call) except -1 nogil:
    cdef vector[Members] sets
    cdef int count = call.length(1)
    index = call.variable(0)
    call.model.restrict(index, 1, count)
    sets.resize(count + 1)
    for i in range(count):
        call.as_members(call.item(1, i), sets[i])
    call.as_members(call.arguments[2], sets[count])
    list_universe(sets, call.values)
    for value in call.values:
        call.model.put(index)
        for i in range(count):
            call.model.put(flag(sets[i], value))
        call.model.close(Kind.ELEMENT, flag(sets[count], value), 1)
    return 0
