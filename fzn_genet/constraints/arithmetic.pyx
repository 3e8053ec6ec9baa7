"""Products, quotients, remainders and powers. Both machines lean on the plain meaning and its interval form."""
from cython cimport final

from fzn_genet.complete.literals cimport Literal, always, at_least, minus, never, plus
from fzn_genet.complete.solver cimport Literals, Propagator, Reason, Solver
from fzn_genet.constraints.encoder cimport Priority
from fzn_genet.constraints.linear cimport post_equal
from fzn_genet.core.types cimport LIMIT, NONE, Value, Var, Wide, clamp, magnitude, saturate
from fzn_genet.local.network cimport Function
from fzn_genet.model.meaning cimport calculate
from fzn_genet.model.model cimport Kind, Setting
from fzn_genet.model.ranges cimport Range, calculation_range, result_range


cdef inline Value total_result(Kind kind, Value x, Value y) noexcept nogil:
    """Past every bound where the result is undefined."""
    cdef Wide result
    return clamp(saturate(result), -LIMIT - 1, LIMIT + 1) if calculate(kind, x, y, &result) else LIMIT + 1


@final
cdef class Calculation(Function):
    cdef Kind kind

    cdef Value compute(self, Network net) noexcept nogil:
        cdef Value result = total_result(self.kind, net.read(self.scope[0]), net.read(self.scope.back()))
        return net.model.high[self.output] + 1 if result > LIMIT else result

    cdef Setting trace(self, Network net, Var output, Value wanted) noexcept nogil:
        """Tries steps of doubling size, both ways, for one operand."""
        cdef Var x = self.scope[0], y = self.scope.back()
        cdef Var var = y if net.model.is_fixed(x) or not net.model.is_fixed(y) and net.random.bits() & 1 else x
        cdef Value best = net.values[var], step = 1, value
        cdef Wide least_error = 4 * <Wide>LIMIT
        if self.kind == Kind.ABSOLUTE:
            return Setting(x, wanted if (net.values[x] < 0) == net.random.chance(0.2) else -wanted)
        while step <= net.model.high[var] - net.model.low[var]:
            for sign in range(-1, 2, 2):
                value = clamp(net.values[var] + sign * step, net.model.low[var], net.model.high[var])
                result = total_result(
                    self.kind, value if var == x else net.values[x], value if var == y else net.values[y]
                )
                if magnitude(<Wide>result - wanted) < least_error and value != net.values[var]:
                    best, least_error = value, magnitude(<Wide>result - wanted)
            step *= 2
            net.work += 4
        return Setting(var, best)


cdef void wire_arithmetic(Network net, const Row* row):
    cdef Calculation node = Calculation()
    cdef Range reach = result_range(net.model, row)
    cdef bint partial = row.kind != Kind.PRODUCT and row.kind != Kind.ABSOLUTE
    node.kind = row.kind
    node.scope.assign(net.model.scope(row), net.model.scope(row) + row.arity)
    node.attach(
        net, row.result, partial or reach.low < net.model.low[row.result] or reach.high > net.model.high[row.result]
    )


@final
cdef class Bounds(Propagator):
    """A box is the lower bounds of the six sides of x, y and the result. Each is shaved for as long as interval
    arithmetic shows the shaved-off part to be empty, and explained by as few of the others as that test needs."""
    cdef Kind kind
    cdef int sides[6]

    cdef bint is_empty(self, const Value* box) noexcept nogil:
        cdef Range reach
        if self.sides[0] == self.sides[2] and self.kind == Kind.PRODUCT:
            low, high = max(box[0], box[2]), -max(box[1], box[3])
            reach = calculation_range(Kind.POWER, low, high, 2, 2)
        else:
            reach = calculation_range(self.kind, box[0], -box[1], box[2], -box[3])
        return reach.low > -box[5] or reach.high < box[4]

    cdef bint propagate(self, Solver solver) noexcept nogil:
        cdef Value box[6]
        for k in range(6):
            box[k] = solver.least(self.sides[k])
        solver.work += 60
        if self.is_empty(box):
            return solver.infer(never(), Reason(self.number, NONE, 0))
        for k in range(5, -1, -1):
            most = possible = -box[k ^ 1]
            impossible, probe = box[k] - 1, box[k]
            while possible - impossible > 1:
                box[k ^ 1] = -probe
                if self.is_empty(box):
                    impossible = probe
                else:
                    possible = probe
                probe = impossible + (possible - impossible) // 2
                solver.work += 10
            box[k], box[k ^ 1] = possible, -most
            if not solver.infer(at_least(self.sides[k], possible), Reason(self.number, k, possible)):
                return False
            for other in range(6):
                box[other] = solver.least(self.sides[other])
        return True

    cdef void explain(self, Solver solver, Reason reason, Literal literal, int at, Literals& out) noexcept nogil:
        cdef Value box[6]
        for k in range(6):
            box[k] = solver.least_at(self.sides[k], at)
        if reason.detail != NONE:
            box[reason.detail ^ 1] = 1 - reason.value
        for k in range(6):
            bound = box[k]
            if k ^ 1 != reason.detail and bound > solver.root_lower[self.sides[k]]:
                box[k] = solver.root_lower[self.sides[k]]
                if not self.is_empty(box):
                    box[k] = bound
                    out.push_back(at_least(self.sides[k], bound))


cdef void post_arithmetic(Encoder encoder, const Row* row):
    cdef Var x = encoder.model.scope(row)[0], y = encoder.model.scope(row)[1]
    cdef Value divisor = encoder.model.low[y]
    cdef Bounds bounds
    cdef Var[3] variables = [x, y, row.result]
    cdef bint divides = row.kind == Kind.QUOTIENT or row.kind == Kind.REMAINDER
    if divides and encoder.model.is_fixed(y) and 0 < divisor and 0 <= encoder.model.low[x] and (
        <Wide>encoder.model.high[x] + divisor < LIMIT // 4
    ):
        post_division(encoder, row, x, divisor)
        return
    bounds = Bounds()
    bounds.kind = row.kind
    encoder.solver.add(bounds, Priority.NORMAL)
    for k in range(3):
        bounds.sides[2 * k], bounds.sides[2 * k + 1] = plus(variables[k]), minus(variables[k])
        encoder.solver.subscribe_bounds(variables[k], bounds.number)


cdef void post_division(Encoder encoder, const Row* row, Var x, Value divisor):
    """x = divisor * quotient + remainder."""
    cdef Var quotient = encoder.solver.new_variable(0, encoder.model.high[x] // divisor)
    cdef Var remainder = encoder.solver.new_variable(0, divisor - 1)
    encoder.term(1, quotient if row.kind == Kind.QUOTIENT else remainder)
    encoder.term(-1, row.result)
    post_equal(encoder, 0, always())
    encoder.term(divisor, quotient)
    encoder.term(1, remainder)
    encoder.term(-1, x)
    post_equal(encoder, 0, always())
