"""Chooses which variables follow from which rows, whether the compiler said so or not, and orders those rows.

A row is accepted once its inputs are settled. When none can be, a walk back through unsettled inputs finds a cycle,
and the variable on it that looks most like a decision becomes one.
"""
from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.types cimport LIMIT, NONE, Value, Var, absolute, wide_max, wide_min
from fzn_genet.model.model cimport TRUE, Kind, Model, Row, is_function, is_linear, is_relation
from fzn_genet.model.occurrences cimport Occurrences
from fzn_genet.model.ranges cimport Range, result_range
from fzn_genet.presolve.plan cimport Plan, coefficient_of

cdef enum Role:
    CONSTRAINT
    COMPUTES  # its outputs follow from its first `inputs` variables
    SOLVES  # an equality, for whichever of its variables is unsettled last
    ACCEPTED


def choose_definitions(Plan plan):
    cdef Chooser chooser = Chooser(plan)
    with nogil:
        chooser.nominate()
        chooser.run()


@final
cdef class Chooser:
    cdef Plan plan
    cdef Model model
    cdef Occurrences occurrences
    cdef vector[char] roles, is_tentative, settled, in_sequence, annotated
    cdef vector[int] nominee  # the row that should define each variable
    cdef vector[int] waiting, cursor  # for each row: how many of its inputs are unsettled, and where the first may be
    cdef vector[int] ready, depth
    cdef vector[Var] path

    def __init__(self, Plan plan):
        self.plan, self.model, self.occurrences = plan, plan.model, Occurrences(plan.model)
        variables, rows = self.model.low.size(), self.model.rows.size()
        self.roles.resize(rows)
        self.is_tentative.resize(rows)
        self.waiting.resize(rows)
        self.cursor.resize(rows)
        self.settled.resize(variables)
        self.in_sequence.resize(variables)
        self.annotated.resize(variables)
        self.depth.resize(variables, NONE)
        self.nominee.resize(variables, NONE)
        plan.definer.assign(variables, NONE)
        plan.order.clear()
        for index in plan.tentative:
            self.is_tentative[index] = True
        for var in self.model.branched:
            self.annotated[var] = True

    cdef void nominate(self) noexcept nogil:
        cdef Row* row
        for declared in range(1, -1, -1):
            for index in range(self.roles.size()):
                row = &self.model.rows[index]
                if (is_function(row) or is_relation(row)) and not (is_linear(row) and self.model.is_fixed(row.result)):
                    self.roles[index] = COMPUTES
                    if (row.defines == row.result) == declared and not mentions(self.model, row, row.result):
                        self.offer(row.result, index)
                elif Kind.ALL_DIFFERENT <= row.kind <= Kind.SUBCIRCUIT:
                    for var in self.model.scope(row)[:row.arity]:
                        self.in_sequence[var] = True
        for index in range(self.roles.size()):
            row = &self.model.rows[index]
            if row.kind == Kind.EQUAL and self.model.is_true(row.result):
                self.roles[index] = SOLVES
                if row.defines != NONE and absolute(coefficient_of(self.model, row, row.defines)) == 1:
                    self.offer(row.defines, index)
                if row.defines != NONE and self.nominee[row.defines] != index:
                    row.defines = NONE
            elif row.kind == Kind.LOADS or row.kind == Kind.INVERSE:
                self.roles[index] = COMPUTES
                if row.kind == Kind.INVERSE:
                    self.orient(row)
                for var in self.model.scope(row)[input_count(row):row.arity]:
                    self.offer(var, index)
        for index in range(self.roles.size()):
            row = &self.model.rows[index]
            if self.roles[index] == SOLVES and row.defines == NONE:
                self.offer_widest(index)

    cdef void offer(self, Var var, int index) noexcept nogil:
        if self.nominee[var] == NONE and not self.model.is_fixed(var):
            self.nominee[var] = index

    cdef void offer_widest(self, int index) noexcept nogil:
        """An undeclared equality may define a variable that can absorb what any other term does."""
        cdef Row* row = &self.model.rows[index]
        cdef Var* scope = self.model.scope(row)
        cdef Value widest = 0, ties = 0
        for i in range(row.arity):
            span = absolute(self.model.data(row)[i]) * (self.model.high[scope[i]] - self.model.low[scope[i]])
            widest, ties = max(widest, span), 1 if span > widest else ties + (span == widest)
        for i in range(row.arity - 1, -1, -1):
            span = self.model.high[scope[i]] - self.model.low[scope[i]]
            if absolute(self.model.data(row)[i]) != 1 or self.nominee[scope[i]] != NONE:
                continue
            if span == widest and ties == 1 or not self.in_sequence[scope[i]] and (
                row.arity == 2 or 2 * span >= widest and span > 1 and ties <= 3 or self.is_lone_unknown(row, scope[i])
            ):
                self.nominee[scope[i]] = index
                return

    cdef bint is_lone_unknown(self, Row* row, Var var) noexcept nogil:
        """Whether all the row's other variables are computed."""
        for other in self.model.scope(row)[:row.arity]:
            if other != var and self.nominee[other] == NONE:
                return False
        return True

    cdef void orient(self, Row* row) noexcept nogil:
        """The side of an inverse that looks more like the decisions goes first."""
        cdef Var* scope = self.model.scope(row)
        cdef int count = row.arity // 2, merit = 0, score
        for i in range(row.arity):
            var = scope[i]
            score = self.annotated[var] + 2 * self.in_sequence[var] + 4 * (self.nominee[var] != NONE)
            merit += score if i < count else -score
        if merit < 0:
            for i in range(count):
                scope[i], scope[count + i] = scope[count + i], scope[i]
            self.model.data(row)[0], self.model.data(row)[1] = self.model.data(row)[1], self.model.data(row)[0]

    cdef void run(self) noexcept nogil:
        cdef int row_count = self.roles.size()
        for var in range(self.settled.size()):
            self.settled[var] = self.nominee[var] == NONE
        for index in range(row_count):
            row = &self.model.rows[index]
            for var in self.model.scope(row)[:row.arity if self.roles[index] != CONSTRAINT else 0]:
                self.waiting[index] += not self.settled[var]
            if self.roles[index] != CONSTRAINT:
                self.consider(index)
        for var in range(self.settled.size()):
            while self.accept_ready() and not self.settled[var]:
                self.settle(self.pick_on_cycle(var))
        for rule in self.plan.absorbed:
            if self.plan.definer[rule.var] != NONE:
                self.model.rows[rule.value].kind = Kind.DROPPED
        for index in range(self.model.rows.size()):
            row = &self.model.rows[index]
            if index < row_count and self.is_tentative[index] and self.roles[index] != ACCEPTED:
                row.kind = Kind.DROPPED
            if row.kind != Kind.DROPPED and (index >= row_count or self.roles[index] != ACCEPTED):
                row.defines = NONE
                self.plan.order.push_back(index)
        self.plan.tentative.clear()
        self.plan.absorbed.clear()

    cdef void consider(self, int index) noexcept nogil:
        cdef Row* row = &self.model.rows[index]
        if self.roles[index] == COMPUTES and (self.waiting[index] == 0 or input_count(row) < row.arity):
            if self.unsettled_input(index, NONE) == NONE:
                self.roles[index] = ACCEPTED
                self.ready.push_back(index)
        elif self.roles[index] == SOLVES and self.waiting[index] == 1:
            if self.nominee[self.unsettled_input(index, NONE)] == index:
                self.roles[index] = ACCEPTED
                self.ready.push_back(index)

    cdef Var unsettled_input(self, int index, Var excepted) noexcept nogil:
        cdef Row* row = &self.model.rows[index]
        cdef Var* scope = self.model.scope(row)
        while self.cursor[index] < input_count(row) and self.settled[scope[self.cursor[index]]]:
            self.cursor[index] += 1
        for var in scope[self.cursor[index]:input_count(row)]:
            if not self.settled[var] and var != excepted:
                return var
        return NONE

    cdef void settle(self, Var var) noexcept nogil:
        self.settled[var] = True
        for index in self.occurrences.of(var)[:self.occurrences.count(var)]:
            self.waiting[index] -= 1
        for index in self.occurrences.of(var)[:self.occurrences.count(var)]:
            self.consider(index)

    cdef bint accept_ready(self) noexcept nogil:
        cdef size_t done = 0
        cdef Row row
        while done < self.ready.size():
            index, done = self.ready[done], done + 1
            row = self.model.rows[index]
            if row.kind == Kind.EQUAL and self.model.is_true(row.result):
                self.model.rows[index].defines = self.output_for(index, self.unsettled_input(index, NONE))
            elif row.kind == Kind.LOADS or row.kind == Kind.INVERSE:
                for i in range(input_count(&row), row.arity):
                    output = self.output_for(index, self.model.scope(&row)[i])
                    self.model.scope(&row)[i] = output
            elif self.is_tentative[index] and self.settled[row.result]:
                self.roles[index] = CONSTRAINT
                continue
            else:
                output = self.output_for(index, row.result)
                self.model.rows[index].result = self.model.rows[index].defines = output
            self.plan.order.push_back(index)
        self.ready.clear()
        return True

    cdef Var output_for(self, int index, Var var) noexcept nogil:
        """The variable itself if the row may define it; otherwise a new one, which a new constraint equates to it."""
        cdef Row row = self.model.rows[index]
        cdef Range reach = Range(self.model.low[var], self.model.high[var])
        if self.nominee[var] == index and not self.settled[var]:
            self.plan.definer[var] = index
            self.settle(var)
            return var
        if row.kind <= Kind.NVALUE:
            reach = result_range(self.model, &row)
        output = self.model.new_variable(<Value>wide_max(wide_min(reach.low, self.model.low[var]), -LIMIT),
                                         <Value>wide_min(wide_max(reach.high, self.model.high[var]), LIMIT))
        self.model.line = row.line
        if not self.model.is_fixed(var):
            self.model.relate(Kind.EQUAL, 1, output, -1, var, 0, TRUE)
        elif not self.model.is_fixed(output):
            self.model.term(1, output)
            self.model.close(Kind.EQUAL, TRUE, self.model.low[var])
        self.plan.definer.resize(output + 1, NONE)
        self.plan.definer[output] = index
        return output

    cdef Var pick_on_cycle(self, Var start) noexcept nogil:
        cdef size_t kept = 0
        while kept < self.path.size() and not self.settled[self.path[kept]]:
            kept += 1
        for var in self.path.data()[kept:self.path.size()]:
            self.depth[var] = NONE
        self.path.resize(kept)
        cdef Var next = self.input_behind(self.path.back()) if kept else start
        while self.depth[next] == NONE:
            self.depth[next] = self.path.size()
            self.path.push_back(next)
            next = self.input_behind(next)
        for var in self.path.data()[self.depth[next]:self.path.size()]:
            next = var if self.reluctance(var) < self.reluctance(next) else next
        return next

    cdef Var input_behind(self, Var var) noexcept nogil:
        cdef int index = self.nominee[var]
        return self.unsettled_input(index, var if self.roles[index] == SOLVES else NONE)

    cdef double reluctance(self, Var var) noexcept nogil:
        """To make a variable a decision."""
        cdef double count = self.model.count(var)
        cdef int index = self.nominee[var]
        cdef int standing = 0 if self.is_tentative[index] else 1 if self.model.rows[index].defines != var else 2
        return (
            4 * self.model.introduced[var]
            + 8 * (standing > 0)
            + standing
            + (not self.annotated[var])
            + count / (count + 100)
        )


cdef inline int input_count(const Row* row) noexcept nogil:
    return row.width if row.kind == Kind.LOADS else row.arity // 2 if row.kind == Kind.INVERSE else row.arity


cdef bint mentions(Model model, const Row* row, Var var) noexcept nogil:
    for other in model.scope(row)[:row.arity]:
        if other == var:
            return True
    return False
