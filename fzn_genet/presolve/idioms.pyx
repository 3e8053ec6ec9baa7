"""Rewrites that take several rows at once. No solution is gained or lost."""
from libc.stdint cimport uint64_t
from libc.string cimport memcmp
from libcpp.map cimport map
from libcpp.vector cimport vector

from fzn_genet.core.random cimport scramble
from fzn_genet.core.types cimport Value, Var, Wide
from fzn_genet.model.model cimport TRUE, Kind, Model, Row, entry_count
from fzn_genet.presolve.simplifier cimport Simplifier
from fzn_genet.presolve.views cimport View, Views


def rewrite_idioms(Simplifier simplifier):
    """Returns whether there were any."""
    cdef bint changed
    if simplifier.model.infeasible:
        return False
    with nogil:
        changed = gather_inverses(simplifier.model) | share_starts(simplifier.model, simplifier.views)
    return changed


cdef bint gather_inverses(Model model) noexcept nogil:
    """`g[f[i]] = i` for as many i as g has entries says that f and g are inverse."""
    cdef map[uint64_t, vector[int]] by_entries
    cdef uint64_t key
    cdef bint changed = False
    for index in range(model.rows.size()):
        row, key = &model.rows[index], 0
        if row.kind == Kind.ELEMENT and not row.width and model.is_fixed(row.result) and entry_count(row) > 2:
            for var in model.scope(row)[1:row.arity]:
                key = scramble(key + var)
            by_entries[key + row.constant].push_back(index)
    for group in by_entries:
        changed |= add_inverse(model, group.second)
    return changed


cdef bint add_inverse(Model model, vector[int]& members) noexcept nogil:
    """An entry that is already fixed has lost its row."""
    cdef Row first = model.rows[members[0]]
    cdef int count = entry_count(&first)
    cdef map[Value, Var] finders  # of each value
    cdef vector[Var] sides[2]
    cdef Value[2] origins
    cdef int lead
    sides[0].assign(model.scope(&first) + 1, model.scope(&first) + first.arity)
    for index in members:
        row = &model.rows[index]
        if row.arity != first.arity or row.constant != first.constant or finders.count(model.low[row.result]):
            return False
        if memcmp(model.scope(row) + 1, sides[0].data(), count * sizeof(Var)):
            return False
        finders[model.low[row.result]] = model.scope(row)[0]
    for position in range(count):
        if model.is_fixed(sides[0][position]) and not finders.count(model.low[sides[0][position]]):
            finder = model.constant(first.constant + position)
            finders[model.low[sides[0][position]]] = finder
    for entry in finders:
        if sides[1].empty():
            origins = [first.constant, entry.first]
        if entry.first - origins[1] == sides[1].size():
            sides[1].push_back(entry.second)
    if finders.size() != count or sides[1].size() != count:
        return False
    for index in members:
        model.rows[index].kind = Kind.DROPPED
    lead = least_open(model, sides[1]) < least_open(model, sides[0])  # so that the converse gives the same row
    for side in range(2):
        for var in sides[side ^ lead].data()[:count]:
            model.restrict(var, origins[side ^ lead ^ 1], origins[side ^ lead ^ 1] + count - 1)
            model.put(model.constant(model.low[var]) if model.is_fixed(var) else var)
        model.put_number(origins[side ^ lead])
    model.line = first.line
    model.close(Kind.INVERSE, TRUE)
    return True


cdef Var least_open(Model model, vector[Var]& variables) noexcept nogil:
    cdef Var least = model.low.size()
    for var in variables:
        least = least if model.is_fixed(var) else min(least, var)
    return least


cdef bint share_starts(Model model, Views views) noexcept nogil:
    """An optional task whose start is another variable whenever it is present may as well start at that one."""
    cdef map[Var, int] switches
    cdef View demand, switch
    cdef bint changed = False
    views.grow()
    for index in range(model.rows.size()):
        row = &model.rows[index]
        if row.kind == Kind.ELEMENT and row.arity == 3 and not row.width and not row.constant:
            switches[views.alias(row.result)] = index
    for index in range(model.rows.size()):
        row = &model.rows[index]
        for task in range(row.width if row.kind == Kind.CUMULATIVE or row.kind == Kind.DISJUNCTIVE else 0):
            start = views.alias(model.scope(row)[task])
            if not switches.count(start):
                continue
            scope = model.scope(&model.rows[switches[start]])  # present means a demand, and so a switch, other than 0
            demand, switch = views.resolve(model.scope(row)[2 * row.width + task]), views.resolve(scope[0])
            if demand.base == switch.base and <Wide>demand.scale * switch.offset == <Wide>switch.scale * demand.offset:
                model.scope(row)[task], changed = scope[2], True
    return changed
