"""Finds the precedences that a Boolean switches on, whether by an implication or by a big-M row."""
from fzn_genet.core.types cimport NONE, absolute
from fzn_genet.model.model cimport Kind, Model, Row, is_linear
from fzn_genet.model.ranges cimport Connective, connective
from fzn_genet.presolve.plan cimport coefficient_of


cdef void list_causes(Survey survey, Var boolean, bint truth, vector[Setting]& causes) noexcept nogil:
    causes.clear()
    add_causes(survey, boolean, truth, causes, True)


cdef void add_causes(Survey survey, Var boolean, bint truth, vector[Setting]& causes, bint climbs) noexcept nogil:
    """From its clauses of two, and from those of the conjunctions that it is in."""
    for index in survey.occurrences.of(boolean)[:survey.occurrences.count(boolean)]:
        row = &survey.model.rows[index]
        if row.kind != Kind.AT_MOST or row.arity > 8 or (coefficient_of(survey.model, row, boolean) < 0) != truth:
            continue
        kind = connective(survey.model, row)
        if kind == Connective.ANY_OF and row.arity == 2 and survey.model.is_true(row.result):
            other = <int>(survey.model.scope(row)[0] == boolean)
            causes.push_back(Setting(survey.model.scope(row)[other], survey.model.data(row)[other] > 0))
        elif kind == Connective.ALL_OF and climbs:
            add_causes(survey, row.result, True, causes, False)


cdef void list_links(Survey survey, vector[Link]& links) noexcept nogil:
    cdef vector[Setting] causes
    for index in range(survey.model.rows.size()):
        row = &survey.model.rows[index]
        if not is_linear(row) or row.arity > 3:
            continue
        if row.kind == Kind.AT_MOST and survey.model.is_true(row.result):
            for i in range(row.arity):
                var, big = survey.model.scope(row)[i], survey.model.data(row)[i]
                if survey.model.is_boolean(var) and absolute(big) > 1:
                    add_link(survey.model, row, 1, row.constant - max(big, 0), Setting(var, big > 0), links)
            continue
        for truth in range(<int>(row.kind == Kind.EQUAL), 2):
            list_causes(survey, row.result, truth, causes)
            for cause in causes:
                if truth:
                    add_link(survey.model, row, 1, row.constant, cause, links)
                if not truth or row.kind == Kind.EQUAL:
                    add_link(survey.model, row, -1, truth - 1 - row.constant, cause, links)


cdef void add_link(
    Model model, const Row* row, Value sign, Value bound, Setting switch, vector[Link]& links
) noexcept nogil:
    """If `sign * sum <= bound`, without the switch's own term, is a precedence."""
    cdef Var[2] ends = [NONE, NONE]
    for i in range(row.arity):
        var, coefficient = model.scope(row)[i], sign * model.data(row)[i]
        if var == switch.var:
            continue
        if absolute(coefficient) != 1 or ends[coefficient < 0] != NONE or model.is_boolean(var):
            return
        ends[coefficient < 0] = var
    if ends[0] != ends[1]:
        links.push_back(Link(switch, ends[0], ends[1], -bound))


cdef void group_variables(vector[Link]& links, map[Var, Var]& leaders) noexcept nogil:
    for link in links:
        if link.before != NONE and link.after != NONE:
            a, b = leader_of(link.before, leaders), leader_of(link.after, leaders)
            leaders[max(a, b)] = min(a, b)
    for entry in leaders:
        leader_of(entry.first, leaders)


cdef Var leader_of(Var var, map[Var, Var]& leaders) noexcept nogil:
    cdef Var leader = leaders[var] if leaders.count(var) else var
    while leaders.count(leader) and leaders[leader] != leader:
        leader = leaders[leader]
    leaders[var] = leader
    return leader
