"""Builds the network for a plan, leaving out what no constraint reads."""
from cython cimport final

from fzn_genet.constraints.boolean cimport wire_holes
from fzn_genet.constraints.conflicts cimport is_binary_conflict, wire_conflicts
from fzn_genet.constraints.extremum cimport add_extremum
from fzn_genet.constraints.kinds cimport wire
from fzn_genet.constraints.linear cimport typical_step
from fzn_genet.core.neurons cimport Activation
from fzn_genet.core.random cimport Random
from fzn_genet.core.types cimport LIMIT, NONE, absolute, magnitude, wide_max
from fzn_genet.model.model cimport Kind, entry_count, is_linear
from fzn_genet.model.ranges cimport Connective, Range, connective, sum_range
from fzn_genet.presolve.plan cimport coefficient_of, defined_range, is_partial

cdef enum:  # what is needed of a variable
    DISTANCE_FROM_FALSE = 1
    DISTANCE_FROM_TRUE = 2
    VALUE = 4

cdef Value FAR = 1 << 16  # the distance of a plain Boolean from its other value
cdef int LONGEST_GRADED = 12  # literals in a clause


@final
cdef class Wiring:
    def __init__(self, Plan plan, Random random, bint graded=True):
        cdef vector[Row] conflicts
        cdef Row* row
        self.plan, self.model = plan, plan.model.copy()
        self.net = Network(self.model, random)
        with nogil:
            find_needs(self, graded)
            choose_start(self)
        for k in range(plan.order.size()):
            row = &self.model.rows[plan.order[k]]
            if k % 256 == 0 or row.arity + row.size > 256:
                with nogil:  # lets the main thread print and stop
                    pass
            if row.kind == Kind.DROPPED:
                continue
            if row.defines != NONE:
                wire_definition(self, plan.order[k])
            elif is_binary_conflict(self.net, row):
                conflicts.push_back(row[0])
            elif graded and is_graded_clause(self, row):
                wire_graded_clause(self, row)
            else:
                wire(self.net, row)
                for var in self.model.scope(row)[
                    : row.arity if row.kind == Kind.LOADS or row.kind == Kind.INVERSE else 0
                ]:
                    if plan.definer[var] == plan.order[k] and self.model.has_holes(var):
                        wire_holes(self.net, var)
        if not conflicts.empty():
            wire_conflicts(self.net, conflicts)
        self.net.first_goal = self.net.parts.size()
        with nogil:
            if self.model.cost != NONE:
                wire_goals(self)
            self.net.connect()
        self.is_binary = 10 * conflicts.size() > 9 * plan.order.size() and (
            self.model.cost == NONE or not self.ceilings.empty()
        )

    cdef Assignment read_solution(self):
        cdef Assignment solution = Assignment()
        with nogil:
            solution.values = self.net.values
            for index in self.unwired:
                self.plan.compute(&self.model.rows[index], solution.values.data())
            solution.values.resize(self.plan.source_count)
        return solution

    cdef void decisions_for(self, Assignment solution, vector[Setting]& settings) noexcept nogil:
        """Each at the nearest value of its domain."""
        cdef vector[Value] values = solution.values
        values.resize(self.plan.model.low.size())
        self.plan.derive_decisions(values.data())
        settings.clear()
        for var in self.decisions:
            settings.push_back(Setting(var, self.model.nearest(var, values[var])))


cdef void choose_start(Wiring self) noexcept nogil:
    """Values nearest to zero, except where that would put everything in one place."""
    for var in range(self.plan.definer.size()):
        if self.plan.is_decision(var) and self.needs[var]:
            self.decisions.push_back(var)
    for index in self.plan.order:
        row = &self.model.rows[index]
        if row.kind >= Kind.ALL_DIFFERENT or row.kind == Kind.EQUAL and self.model.is_false(row.result):
            for var in self.model.scope(row)[:row.arity]:
                if self.plan.is_decision(var):
                    self.net.values[var] = self.model.sample(var, self.net.random)


cdef void find_needs(Wiring self, bint graded) noexcept nogil:
    cdef Row* row
    self.needs.resize(self.model.low.size())
    self.distances.resize(2 * self.model.low.size(), NONE)
    if self.model.cost != NONE:
        self.needs[self.model.cost] = VALUE
    for k in range(<int>self.plan.order.size() - 1, -1, -1):
        row = &self.model.rows[self.plan.order[k]]
        if row.kind == Kind.DROPPED:
            continue
        if row.defines == NONE and graded and is_graded_clause(self, row):
            need_distances(self, row, True)
            continue
        if row.defines != NONE and not self.needs[row.defines] & VALUE and is_restricted(self.model, row):
            self.needs[row.defines] |= VALUE
        for truth in range(2 if row.defines != NONE else 0):
            if self.needs[row.defines] & 1 << truth and connective(self.model, row) != Connective.NEITHER:
                need_distances(self, row, truth)
        if row.defines == NONE or self.needs[row.defines] & VALUE or self.needs[row.defines] and (
            connective(self.model, row) == Connective.NEITHER
        ):
            for var in self.model.scope(row)[:row.arity]:
                self.needs[var] |= VALUE


cdef void need_distances(Wiring self, const Row* row, bint truth) noexcept nogil:
    for i in range(row.arity):
        var = self.model.scope(row)[i]
        wanted = <int>((self.model.data(row)[i] < 0) == truth)
        self.needs[var] |= 1 << wanted if has_distance(self, var, wanted) else VALUE


cdef bint has_distance(Wiring self, Var boolean, bint truth) noexcept nogil:
    """Whether a Boolean stands for a comparison of quantities, or for a connective, that can be more or less wrong."""
    cdef Row* row
    cdef Range total
    if self.plan.definer[boolean] == NONE:
        return False
    row = &self.model.rows[self.plan.definer[boolean]]
    if not is_linear(row) or row.result != boolean:
        return False
    total = sum_range(self.model, row)
    if wide_max(magnitude(total.low), magnitude(total.high)) > LIMIT // FAR:
        return False
    if row.kind == Kind.EQUAL:
        return truth and (row.arity > 2 or total.high - total.low > 200)
    return row.arity <= LONGEST_GRADED or connective(self.model, row) == Connective.NEITHER


cdef bint is_graded_clause(Wiring self, const Row* row) noexcept nogil:
    if row.kind != Kind.AT_MOST or row.arity > LONGEST_GRADED or connective(self.model, row) != Connective.ANY_OF:
        return False
    for i in range(row.arity):
        if has_distance(self, self.model.scope(row)[i], self.model.data(row)[i] < 0):
            return True
    return False


cdef bint is_restricted(Model model, const Row* row) noexcept nogil:
    """Whether a definition can fail, or give a value outside its variable's domain."""
    cdef Range reach = defined_range(model, row)
    return is_partial(model, row) or reach.low < model.low[row.defines] or reach.high > model.high[row.defines] or (
        may_hit_hole(model, row)
    )


cdef bint may_hit_hole(Model model, const Row* row) noexcept nogil:
    cdef vector[Value] values
    cdef Var var = row.defines
    cdef Var* scope = model.scope(row)
    if not model.has_holes(var):
        return False
    if row.kind == Kind.LOOKUP and not row.width or row.kind == Kind.EQUAL and row.arity == 2:
        own = <int>(row.kind == Kind.EQUAL and scope[0] == var)
        if model.count(scope[own]) > 10_000:
            return True
        model.list_values(scope[own], values)
        for value in values:
            if row.kind == Kind.LOOKUP:
                result = model.data(row)[value - row.constant]
            else:
                result = (row.constant - model.data(row)[own] * value) * model.data(row)[1 - own]
            if not model.contains(var, result):
                return True
        return False
    for position in range(entry_count(row) if row.kind == Kind.LOOKUP else 0):
        if not model.contains(var, model.data(row)[position]):
            return True
    return row.kind != Kind.LOOKUP


cdef void wire_definition(Wiring self, int index):
    cdef Row* row = &self.model.rows[index]
    if self.needs[row.defines] & VALUE:
        wire(self.net, row)
        if may_hit_hole(self.model, row):
            wire_holes(self.net, row.defines)
    else:
        self.unwired.push_back(index)
    for truth in range(2):
        if self.needs[row.defines] & 1 << truth:
            self.distances[2 * row.defines + truth] = wire_distance(self, row, truth)


cdef Var wire_distance(Wiring self, const Row* row, bint truth):
    """How far a relation is from a truth value: 0, or from half of FAR up.
    A conjunction adds, and a disjunction takes the least."""
    cdef Connective shape = connective(self.model, row)
    cdef vector[Var] parts
    cdef Range total = sum_range(self.model, row)
    cdef Value scale, low, high, most = 0
    if shape == Connective.NEITHER:
        scale = max(1, FAR // 2 // max(1, <Value>(total.high - total.low)))
        low = row.constant if row.kind == Kind.EQUAL else -LIMIT // FAR if truth else row.constant + 1
        high = row.constant if truth else LIMIT // FAR
        for i in range(row.arity):
            self.net.terms.push_back(Setting(self.model.scope(row)[i], scale * self.model.data(row)[i]))
        most = FAR // 2 + scale * <Value>(total.high - total.low + 1)
        return add_output(self.net, Activation.DISTANCE, scale * low, scale * high, FAR // 2, most)
    for i in range(row.arity):
        parts.push_back(distance_of(self, self.model.scope(row)[i], (self.model.data(row)[i] < 0) == truth))
    if (shape == Connective.ANY_OF) == truth:
        return add_extremum(self.net, parts, -1, NONE)
    for part in parts:
        self.net.terms.push_back(Setting(part, 1))
        most = min(most + self.model.high[part], LIMIT // FAR)
    return add_output(self.net, Activation.SUM, 0, most, 0, most)


cdef Var distance_of(Wiring self, Var boolean, bint truth):
    if self.distances[2 * boolean + truth] == NONE:
        self.net.terms.push_back(Setting(boolean, FAR))
        self.distances[2 * boolean + truth] = add_output(
            self.net, Activation.DISTANCE, FAR * truth, FAR * truth, 0, FAR
        )
    return self.distances[2 * boolean + truth]


cdef Var add_output(Network net, Activation activation, Value low, Value high, Value offset, Value most) noexcept nogil:
    cdef Var output = net.new_variable(0, most)
    net.add_neuron(activation, low, high, offset, output, NONE)
    return output


cdef void wire_graded_clause(Wiring self, const Row* row):
    cdef vector[Var] parts
    for i in range(row.arity):
        parts.push_back(distance_of(self, self.model.scope(row)[i], self.model.data(row)[i] < 0))
    add_extremum(self.net, parts, -1, self.net.new_variable(0, 0))
    self.net.part_info[self.net.parts.size() - 1].scale = 0.75 * FAR
    self.net.parts[self.net.parts.size() - 1].weight = 1 / (0.75 * FAR)


cdef struct Share:  # scale * var + offset
    Var var
    Value scale, offset


cdef void wire_goals(Wiring self) noexcept nogil:
    """Each term of a maximum gets a ceiling of its own, or else the landscape would be flat. Each soft constraint of
    a sum gets a part, so that it can learn a penalty."""
    cdef vector[Share] pending, terms
    cdef Share share
    cdef Row* row
    cdef int part
    pending.push_back(Share(self.model.cost, 1, 0))
    while not pending.empty():
        share = pending.back()
        pending.pop_back()
        row = &self.model.rows[self.plan.definer[share.var]] if self.plan.definer[share.var] != NONE else NULL
        if (
            row != NULL
            and row.kind == Kind.EQUAL
            and row.arity == 2
            and row.defines != row.result
            and absolute(share.scale) == 1
        ):
            own = <int>(self.model.scope(row)[1] == share.var)
            sign = self.model.data(row)[own] * share.scale
            pending.push_back(
                Share(
                    self.model.scope(row)[1 - own],
                    -sign * self.model.data(row)[1 - own],
                    share.offset + sign * row.constant,
                )
            )
        elif (
            row != NULL
            and row.kind == (Kind.MAXIMUM if share.scale > 0 else Kind.MINIMUM)
            and terms.size() < self.model.low.size()
        ):
            for var in self.model.scope(row)[:row.arity]:
                pending.push_back(Share(var, share.scale, share.offset))
        elif not self.model.is_fixed(share.var):
            terms.push_back(share)
    if terms.size() == 1:
        wire_soft_terms(self, terms[0].var, terms[0].scale, 0)
        return
    for term in terms:
        self.net.terms.push_back(Setting(term.var, term.scale))
        part = self.net.new_parts(1, typical_step(self.net))
        self.ceilings.push_back(
            Ceiling(self.net.add_neuron(Activation.REQUIRE, -2 * LIMIT, 2 * LIMIT, 0, NONE, part), term.offset)
        )


cdef void wire_soft_terms(Wiring self, Var var, double scale, int depth) noexcept nogil:
    cdef Row* row
    cdef int part
    if self.plan.definer[var] == NONE or self.model.is_fixed(var):
        return
    row = &self.model.rows[self.plan.definer[var]]
    if row.kind == Kind.EQUAL and row.defines != row.result and depth < 4:
        sign = coefficient_of(self.model, row, var)
        for i in range(row.arity):
            if self.model.scope(row)[i] != var:
                wire_soft_terms(self, self.model.scope(row)[i], -scale * sign * self.model.data(row)[i], depth + 1)
    elif self.model.is_boolean(var) and self.net.tested[var].var == NONE:
        self.net.terms.push_back(Setting(var, 1))
        part = self.net.new_parts(1, 1 / (scale if scale > 0 else -scale))
        self.net.parts[part].weight = 0
        self.net.add_neuron(Activation.REQUIRE, scale < 0, scale < 0, 0, NONE, part)
