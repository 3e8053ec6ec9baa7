"""Linear rows, which include clauses: sum(a * x) <= c or = c, enforced, forbidden or reified.

In the network a row is one neuron. In the complete solver it becomes clauses or a precedence where it can.
"""
from cython cimport final
from libc.math cimport sqrt
from libcpp.algorithm cimport stable_sort
from libcpp.vector cimport vector

from fzn_genet.complete.literals cimport Side, at_least, at_most, minus, negated, never, plus, truth_of
from fzn_genet.complete.solver cimport Literals, Propagator, Reason, Solver
from fzn_genet.constraints.encoder cimport Priority
from fzn_genet.core.neurons cimport Activation
from fzn_genet.core.types cimport LIMIT, NONE, absolute, floor_div
from fzn_genet.model.model cimport Kind, Setting
from fzn_genet.model.ranges cimport Range, term_range

cdef Value MOST_SHARED_VALUES = 40  # up to here, two variables are compared value by value
cdef Value MOST_CHANNELLED = 5000


cdef void wire_linear(Network net, const Row* row):
    cdef Var* scope = net.model.scope(row)
    cdef Value* data = net.model.data(row)
    cdef Value low = row.constant if row.kind == Kind.EQUAL else -2 * LIMIT
    if net.model.is_true(row.result) and row.defines != NONE:
        wire_sum(net, row)
        return
    if row.kind == Kind.EQUAL and row.arity == 1 and data[0] == 1 and can_test(net, scope[0], row.constant, row.result):
        net.add_test(scope[0], row.constant, row.result)
        return
    for i in range(row.arity):
        net.terms.push_back(Setting(scope[i], data[i]))
    if net.model.is_true(row.result):
        step = typical_step(net)
        offset = <Value>(step / 2)  # being violated at all costs something too
        net.add_neuron(Activation.REQUIRE, low, row.constant, offset, NONE, net.new_parts(1, step + offset))
    elif net.model.is_false(row.result):
        net.add_neuron(Activation.FORBID, low, row.constant, 0, NONE, net.new_parts(1, 1))
    else:
        net.add_neuron(Activation.TEST, low, row.constant, 0, row.result, NONE)


cdef bint can_test(Network net, Var x, Value value, Var boolean) noexcept nogil:
    cdef Value low = net.model.low[x], high = net.model.high[x]
    if net.model.is_fixed(boolean) or high - low > 4096 or not low <= value <= high:
        return False
    return net.wiring[x].tests == NONE or net.tests[net.wiring[x].tests + value - low] == NONE


cdef void wire_sum(Network net, const Row* row) noexcept nogil:
    """Solves an equality for the variable that it defines, whose coefficient is 1 or -1."""
    cdef Value sign = 0, low = net.model.low[row.defines], high = net.model.high[row.defines]
    cdef Range reach = Range(0, 0), term
    cdef int part = NONE
    for i in range(row.arity):
        if net.model.scope(row)[i] == row.defines:
            sign = net.model.data(row)[i]
    for i in range(row.arity):
        if net.model.scope(row)[i] != row.defines:
            net.terms.push_back(Setting(net.model.scope(row)[i], -sign * net.model.data(row)[i]))
            term = term_range(net.model, net.terms.back().value, net.terms.back().var)
            reach = Range(reach.low + term.low, reach.high + term.high)
    if reach.low + sign * row.constant < low or reach.high + sign * row.constant > high:
        part = net.new_parts(1, typical_step(net))
    if row.constant:
        net.terms.push_back(Setting(1, sign * row.constant))
    net.add_neuron(Activation.SUM, low, high, 0, row.defines, part)


cdef double typical_step(Network net) noexcept nogil:
    """How much one move tends to change the sum of the terms pushed for the next neuron."""
    cdef double total = 0
    cdef size_t first = net.first_term.back()
    for i in range(first, net.terms.size()):
        var = net.terms[i].var
        total += absolute(net.terms[i].value) * sqrt(<double>(net.model.high[var] - net.model.low[var]))
    return max(1.0, total / max(1, net.terms.size() - first))


cdef struct Term:  # coefficient * side, with a positive coefficient
    Value coefficient
    Value span  # of the product, at the root
    Side side


cdef bint spans_more(Term a, Term b) noexcept nogil:
    return a.span > b.span


@final
cdef class AtMost(Propagator):
    """Keeps the slack up to date, and looks only at terms that could use more than that."""
    cdef vector[Term] terms
    cdef Literal condition
    cdef Value bound, slack
    cdef Value open  # the terms before this one are fixed

    cdef bint notify(self, Solver solver, int tag, Value old, Value new) noexcept nogil:
        if tag != NONE:
            solver.store(&self.slack, self.slack - self.terms[tag].coefficient * (new - old))
        if self.slack < 0 or self.slack < self.terms[self.open].span and solver.holds(self.condition):
            solver.schedule(self)
        return True

    cdef bint propagate(self, Solver solver) noexcept nogil:
        cdef Term* terms = self.terms.data()
        cdef size_t index = self.open, count = self.terms.size()
        if self.slack < 0:
            return solver.infer(negated(self.condition), Reason(self.number, NONE, 0))
        if not solver.holds(self.condition):
            return True
        while index + 1 < count and solver.is_fixed(terms[index].side >> 1):
            index += 1
        if index > self.open:
            solver.store(&self.open, index)
        while index < count and terms[index].span > self.slack:
            side, coefficient = terms[index].side, terms[index].coefficient
            if coefficient * (solver.most(side) - solver.least(side)) > self.slack:
                room = self.slack if coefficient == 1 else self.slack // coefficient
                solver.infer(at_most(side, solver.least(side) + room), Reason(self.number, index, 0))
            index += 1
        solver.work += index - self.open
        return True

    cdef void explain(self, Solver solver, Reason reason, Literal literal, int at, Literals& out) noexcept nogil:
        """Whatever the sum has to spare goes on leaving out small terms, then on weakening the others."""
        cdef Value spare = -self.bound - 1, gain
        cdef size_t first = out.size(), kept = first
        cdef Term* term
        for index in range(<int>self.terms.size() - 1, -1, -1):
            term = &self.terms[index]
            bound = 1 - literal.bound if index == reason.detail else solver.least_at(term.side, at)
            spare += term.coefficient * bound
            if index != reason.detail and bound > solver.root_lower[term.side]:
                out.push_back(Literal(bound, index))
        solver.work += self.terms.size()
        for i in range(first, out.size()):
            term = &self.terms[out[i].side]
            gain = term.coefficient * (out[i].bound - solver.root_lower[term.side])
            if gain <= spare:
                spare -= gain
            else:
                out[kept] = out[i]
                kept += 1
        out.resize(kept)
        for i in range(first, kept):
            term = &self.terms[out[i].side]
            gain = spare // term.coefficient if spare >= term.coefficient else 0
            spare -= gain * term.coefficient
            out[i] = at_least(term.side, out[i].bound - gain)
        if reason.detail != NONE:
            out.push_back(self.condition)


@final
cdef class Unequal(Propagator):
    cdef vector[Setting] terms
    cdef Literal condition
    cdef Value total

    cdef bint notify(self, Solver solver, int tag, Value old, Value new) noexcept nogil:
        if self.terms.size() == 2 and not (solver.is_fixed(self.terms[0].var) or solver.is_fixed(self.terms[1].var)):
            return True
        if not solver.fails(self.condition):
            solver.schedule(self)
        return True

    cdef bint propagate(self, Solver solver) noexcept nogil:
        cdef Setting free = Setting(NONE, 1)
        cdef Value rest = self.total
        for term in self.terms:
            if solver.is_fixed(term.var):
                rest -= term.value * solver.low(term.var)
            elif free.var == NONE and solver.holds(self.condition):
                free = term
            else:
                return True
        if free.var == NONE and rest != 0:
            return True
        if free.var != NONE and (rest % free.value != 0 or not solver.allows(free.var, rest // free.value)):
            return True
        for term in self.terms:
            if term.var != free.var:
                solver.because_value(term.var)
        if free.var == NONE:
            return solver.conclude(negated(self.condition))
        solver.because(self.condition)
        return solver.exclude(free.var, rest // free.value, solver.listed())


cdef void post_linear(Encoder encoder, const Row* row):
    cdef Literal truth = truth_of(row.result)
    cdef Var* scope = encoder.model.scope(row)
    if row.kind == Kind.EQUAL and row.arity == 1 and encoder.model.data(row)[0] == 1:
        encoder.solver.add_equality(scope[0], row.constant, row.result)
    elif row.kind == Kind.AT_MOST:
        stage(encoder, row, 1)
        post_at_most(encoder, row.constant, truth)
        stage(encoder, row, -1)
        post_at_most(encoder, -1 - row.constant, negated(truth))
    else:
        stage(encoder, row, 1)
        post_equal(encoder, row.constant, truth)
        stage(encoder, row, 1)
        post_unequal(encoder, row.constant, negated(truth))
        if row.arity == 3 and encoder.model.is_true(row.result):
            channel_position(encoder, row)


cdef void stage(Encoder encoder, const Row* row, Value sign) noexcept nogil:
    for i in range(row.arity):
        encoder.term(sign * encoder.model.data(row)[i], encoder.model.scope(row)[i])


cdef void post_at_most(Encoder encoder, Value bound, Literal condition):
    cdef Solver solver = encoder.solver
    cdef vector[Term] terms
    cdef Value slack = bound, span = 0
    if not solver.drain():  # the slack must not count an event twice
        solver.infeasible |= not solver.overwhelmed
    for term in encoder.terms:
        side, coefficient = plus(term.var) if term.value > 0 else minus(term.var), absolute(term.value)
        slack -= coefficient * solver.least(side)
        if solver.is_fixed(term.var) or not coefficient:
            bound -= coefficient * solver.least(side)
        else:
            terms.push_back(Term(coefficient, coefficient * (solver.most(side) - solver.least(side)), side))
            span += terms.back().span
    encoder.terms.clear()
    if solver.fails(condition) or span <= slack or solver.infeasible:
        return
    stable_sort(terms.begin(), terms.end(), spans_more)
    if slack < 0:
        solver.add_implication(condition, never())
    elif not as_clauses(encoder, terms, slack, span, condition):
        post_terms(encoder, terms, bound, slack, span, condition)


cdef bint as_clauses(Encoder encoder, vector[Term]& terms, Value slack, Value span, Literal condition) noexcept nogil:
    """Rows that say `any of these`, `all of these`, or that bound one integer by one Boolean."""
    cdef bint any_of = True, all_of = True
    cdef Term first = terms[0], last = terms.back()
    for term in terms:
        any_of &= term.span == term.coefficient and span - term.span <= slack
        all_of &= term.coefficient > slack
    if any_of:
        for term in terms:
            encoder.literals.push_back(at_most(term.side, encoder.solver.least(term.side)))
        encoder.literals.push_back(negated(condition))
        encoder.close_clause()
    elif all_of or terms.size() == 1:
        for term in terms:
            limit = encoder.solver.least(term.side) + slack // term.coefficient
            encoder.solver.add_implication(condition, at_most(term.side, limit))
    elif terms.size() == 2 and (first.span == first.coefficient or last.span == last.coefficient):
        if last.span != last.coefficient:
            first, last = last, first
        least, off = encoder.solver.least(first.side), at_most(last.side, encoder.solver.least(last.side))
        encoder.solver.add_implication(condition, at_most(first.side, least + slack // first.coefficient))
        encoder.clause(
            negated(condition), off, at_most(first.side, least + floor_div(slack - last.span, first.coefficient))
        )
    else:
        return False
    return True


cdef void post_terms(Encoder encoder, vector[Term]& terms, Value bound, Value slack, Value span, Literal condition):
    cdef Solver solver = encoder.solver
    cdef AtMost row
    cdef Term first = terms[0]
    if terms.size() == 3 and solver.holds(condition) and first.span == first.coefficient >= span - slack:
        condition = at_least(first.side, solver.most(first.side))  # a big-M row
        bound -= first.coefficient * solver.most(first.side)
        slack -= first.span
        terms.erase(terms.begin())
    if terms.size() == 2 and terms[0].coefficient == terms[1].coefficient:
        encoder.differences.add(
            solver, condition, terms[0].side, -floor_div(bound, terms[0].coefficient), terms[1].side ^ 1
        )
        return
    row = AtMost()
    row.terms, row.bound, row.slack, row.condition = terms, bound, slack, condition
    row.is_wordy = terms.size() >= 50
    solver.add(row, Priority.NORMAL if row.is_wordy else Priority.CHEAP)
    for index in range(terms.size()):
        solver.subscribe(terms[index].side, row.number, index)
    if not solver.holds(condition):
        solver.subscribe(condition.side, row.number, NONE)


cdef void post_equal(Encoder encoder, Value total, Literal condition):
    cdef vector[Setting] terms = encoder.terms
    post_at_most(encoder, total, condition)
    for term in terms:
        encoder.term(-term.value, term.var)
    post_at_most(encoder, -total, condition)
    if terms.size() == 2 and not encoder.solver.fails(condition):
        most = MOST_CHANNELLED if encoder.solver.holds(condition) else MOST_SHARED_VALUES
        if compares_labels(encoder, terms, most):
            relate_values(encoder, terms[0], terms[1], total, condition, True)
            relate_values(encoder, terms[1], terms[0], total, condition, True)


cdef void post_unequal(Encoder encoder, Value total, Literal condition):
    cdef Solver solver = encoder.solver
    cdef Unequal row
    cdef vector[Setting] terms
    terms.swap(encoder.terms)
    if solver.fails(condition):
        return
    if terms.size() == 2 and compares_labels(encoder, terms, MOST_SHARED_VALUES):
        relate_values(encoder, terms[0], terms[1], total, condition, False)
        return
    row = Unequal()
    row.terms, row.total, row.condition = terms, total, condition
    solver.add(row, Priority.CHEAP)
    for term in terms:
        solver.subscribe_bounds(term.var, row.number)
        if encoder.is_labelled(term.var):
            encoder.expand(term.var)
    solver.subscribe(condition.side, row.number, NONE)


cdef bint compares_labels(Encoder encoder, vector[Setting]& terms, Value most) noexcept nogil:
    cdef Value count = max(encoder.model.count(terms[0].var), encoder.model.count(terms[1].var))
    return (
        count <= most
        and encoder.is_labelled(terms[0].var)
        and encoder.is_labelled(terms[1].var)
        and encoder.affords(count)
    )


cdef void relate_values(
    Encoder encoder, Setting x, Setting y, Value total, Literal condition, bint equal
) noexcept nogil:
    """Under the condition, each value of x requires, or rules out, the value of y that makes up the total."""
    cdef vector[Value] values
    cdef Literal partner
    encoder.model.list_values(x.var, values)
    for value in values:
        rest = total - x.value * value
        partner = never() if rest % y.value else encoder.solver.equals(y.var, rest // y.value)
        encoder.clause(
            negated(condition), negated(encoder.solver.equals(x.var, value)), partner if equal else negated(partner)
        )


cdef void channel_position(Encoder encoder, const Row* row) noexcept nogil:
    """Where an index stands for a pair, as in `p = width * i + j`, ties the three together value by value."""
    cdef Var* scope = encoder.model.scope(row)
    cdef Value* data = encoder.model.data(row)
    cdef vector[Value] outer, inner
    cdef int p = 0, i, j
    for k in range(1, 3):
        p = k if encoder.model.count(scope[k]) > encoder.model.count(scope[p]) else p
    i, j = (p + 1) % 3, (p + 2) % 3
    if absolute(data[j]) > absolute(data[i]):
        i, j = j, i
    if not (encoder.is_labelled(scope[p]) and absolute(data[p]) == 1 == absolute(data[j])
            and absolute(data[i]) > encoder.model.high[scope[j]] - encoder.model.low[scope[j]]
            and encoder.model.count(scope[i]) * encoder.model.count(scope[j]) <= MOST_CHANNELLED
            and encoder.affords(3 * encoder.model.count(scope[i]) * encoder.model.count(scope[j]))):
        return
    encoder.model.list_values(scope[i], outer)
    encoder.model.list_values(scope[j], inner)
    for a in outer:
        for b in inner:
            position = encoder.solver.equals(scope[p], data[p] * (row.constant - data[i] * a - data[j] * b))
            first, second = encoder.solver.equals(scope[i], a), encoder.solver.equals(scope[j], b)
            encoder.solver.add_implication(position, first)
            encoder.solver.add_implication(position, second)
            encoder.clause(negated(first), negated(second), position)
