"""Decisions: by the model's search annotations or by activity, heading for the best solution's values."""
from cython cimport final

from fzn_genet.complete.literals cimport at_least, at_most, plus, truth_of
from fzn_genet.core.types cimport NONE
from fzn_genet.model.model cimport ValueRule, VariableRule

cdef VariableRule[4] RULES = [
    VariableRule.INPUT_ORDER, VariableRule.FIRST_FAIL, VariableRule.SMALLEST, VariableRule.DOM_W_DEG
]
cdef ValueRule[4] VALUES = [ValueRule.LOWEST, ValueRule.LOWEST, ValueRule.HIGHEST, ValueRule.RANDOM]
cdef size_t MANY_VALUES = 100  # too many to rule out one by one on the way to the guide's


@final
cdef class Brancher:
    def __init__(self, Solver solver, Activity activity, Random random):
        self.solver, self.activity, self.random = solver, activity, random
        self.own = solver.model.branchings.size()
        self.cursors.resize(self.own + 1)
        solver.model.branchings.push_back(
            Branching(solver.model.branched.size(), 0, VariableRule.INPUT_ORDER, ValueRule.LOWEST)
        )
        self.grow()

    cdef void grow(self) noexcept nogil:
        self.leaning.resize(self.solver.tested.size())
        self.guide.resize(self.solver.tested.size() if self.guide.size() else 0)

    cdef bint choose(self, Literal* decision) noexcept nogil:
        cdef Var var
        cdef bint guided = (
            self.guided and not self.guide.empty() and not (self.noise and self.random.chance(self.noise))
        )
        while self.assumed < self.assumptions.size():
            decision[0] = self.assumptions[self.assumed]
            if not self.solver.holds(decision[0]):
                return True
            self.solver.store(&self.assumed, self.assumed + 1)
        for index in range(0 if self.annotated else self.own, self.own + self.improvises):
            var = self.select(index)
            if var == NONE:
                continue
            if guided and not self.leaning[var] and self.solver.allows(var, self.guide[var]):
                decision[0] = self.head_for(var, self.guide[var])
            else:
                decision[0] = self.follow_rule(var, &self.solver.model.branchings[index])
            return True
        var = self.activity.most_active()
        if var == NONE:
            return False
        owner = self.solver.tested[var].var
        if guided and owner != NONE and self.solver.equalities[owner].size() > MANY_VALUES:
            if not self.guide[var] and self.solver.allows(owner, self.guide[owner]):
                decision[0] = self.head_for(owner, self.guide[owner])
                return True
        low, high, split = self.solver.low(var), self.solver.high(var), self.activity.split[var]
        target = self.guide[var] if guided else self.activity.phase[var]
        if self.leaning[var] and (
            var == self.solver.model.cost or self.random.chance(self.greed) or not low <= target <= high
        ):
            target = low if self.leaning[var] > 0 else high
        elif self.guided and not guided and self.noise:
            target = self.random.between(low, high)
        if not guided and owner != NONE:
            target = 1  # taking a value says far more than ruling it out
        if low < split <= high:
            decision[0] = at_least(plus(var), split) if target >= split else at_most(plus(var), split - 1)
        elif self.leaning[var] and high - low > 16 and (target == low or target == high):
            middle = low + (high - low) // 2
            decision[0] = at_most(plus(var), middle) if target == low else at_least(plus(var), middle + 1)
        else:
            decision[0] = self.head_for(var, target)
        return True

    cdef void improvise(self, int count) noexcept nogil:
        """At the root, makes up an annotation over the first so many variables, as a modeller might have."""
        cdef Branching* branching = &self.solver.model.branchings[self.own]
        cdef vector[Var]* branched = &self.solver.model.branched
        cdef bint takes_booleans = self.random.chance(0.3), takes_introduced = self.random.chance(0.4)
        branched.resize(branching.first)
        for var in range(count):
            if takes_booleans or not self.solver.model.is_boolean(var):
                if (takes_introduced or not self.solver.model.introduced[var]) and var != self.solver.model.cost:
                    branched.push_back(var)
        branching.count, self.cursors[self.own] = branched.size() - branching.first, 0
        branching.variable_rule = RULES[self.random.below(4 if branching.count < 3000 else 1)]
        branching.value_rule = VALUES[self.random.below(4)]
        self.solver.work += count

    cdef Var select(self, int index) noexcept nogil:
        cdef Branching* branching = &self.solver.model.branchings[index]
        cdef Var* variables = self.solver.model.branched.data() + branching.first
        cdef Value first = self.cursors[index]
        cdef Var best = NONE
        cdef double key, best_key = 0
        while first < branching.count and self.solver.is_fixed(variables[first]):
            first += 1
        if first > self.cursors[index]:
            self.solver.store(&self.cursors[index], first)
        if first == branching.count or branching.variable_rule == VariableRule.INPUT_ORDER:
            return variables[first] if first < branching.count else NONE
        self.solver.work += 2 * (branching.count - first)
        for var in variables[first:branching.count]:
            if self.solver.is_fixed(var):
                continue
            if branching.variable_rule == VariableRule.SMALLEST:
                key = self.solver.low(var)
            elif branching.variable_rule == VariableRule.LARGEST:
                key = -self.solver.high(var)
            elif branching.variable_rule == VariableRule.DOM_W_DEG:
                key = self.size(var) / (1e-3 + self.activity.score[var] / self.activity.increment)
            else:
                key = self.size(var) if branching.variable_rule == VariableRule.FIRST_FAIL else -self.size(var)
            if best == NONE or key < best_key:
                best, best_key = var, key
        return best

    cdef Value size(self, Var var) noexcept nogil:
        """Exact where every value has an equality Boolean."""
        cdef Value low = self.solver.low(var), high = self.solver.high(var), known = self.solver.equalities[var].size()
        if known == 0:
            return high - low + 1
        inside = self.solver.equality_from(var, high + 1) - self.solver.equality_from(var, low)
        cdef int ends = (low < self.solver.equalities[var][0].value) + (high > self.solver.equalities[var].back().value)
        if self.solver.model.has_holes(var):
            return known - self.solver.excluded[var] + ends
        return high - low + 1 - (self.solver.excluded[var] - (known - inside))

    cdef Literal follow_rule(self, Var var, Branching* branching) noexcept nogil:
        cdef Value low = self.solver.low(var), high = self.solver.high(var), middle = low + (high - low) // 2
        if branching.value_rule == ValueRule.LOWER_HALF:
            return at_most(plus(var), middle)
        if branching.value_rule == ValueRule.UPPER_HALF:
            return at_least(plus(var), middle + 1)
        if branching.value_rule == ValueRule.RANDOM:
            return self.head_for(var, self.random.between(low, high))
        if branching.value_rule == ValueRule.MEDIAN:
            return self.head_for(var, middle)
        return self.head_for(var, low if branching.value_rule == ValueRule.LOWEST else high)

    cdef Literal head_for(self, Var var, Value value) noexcept nogil:
        if value <= self.solver.low(var):
            return at_most(plus(var), self.solver.low(var))
        if value >= self.solver.high(var):
            return at_least(plus(var), self.solver.high(var))
        boolean = self.solver.equality(var, value)
        if boolean != NONE and not self.solver.is_fixed(boolean):
            return truth_of(boolean)
        return at_most(plus(var), value)
