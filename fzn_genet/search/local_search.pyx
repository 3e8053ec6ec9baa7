"""What the searches on the network share: the start, the best solution, the target and the learned weights."""
from libc.math cimport fabs, exp, log

from fzn_genet.core.random cimport Random
from fzn_genet.core.types cimport NONE, UNBOUNDED
from fzn_genet.local.blame cimport blame, trace
from fzn_genet.local.network cimport Constraint
from fzn_genet.model.model cimport Assignment, Setting
from fzn_genet.presolve.plan cimport Plan


cdef class LocalSearch(Search):
    def __init__(self, Plan plan, seed, bint graded=True, bint enumerates=False):
        self.random, self.enumerates = Random(seed), enumerates
        self.wiring = Wiring(plan, self.random, graded)
        self.net = self.wiring.net
        self.moves = Moves(self.net)
        self.best_cost = self.target = UNBOUNDED
        self.best_values = self.net.values
        self.has_drifted.resize(self.net.values.size())
        self.is_raised.resize(self.net.parts.size())
        with nogil:
            self.arrange()
            self.cost_step = measure_cost_step(self)
            self.net.pressure = 1e-4 / self.cost_step
            follow_hints(self)
            self.commit(0)

    @property
    def work(self):
        return self.net.work

    def statistics(self):
        return {"moves": self.moves.steps, "localMinima": self.learnings, "restarts": self.restarts}

    def run(self, Work work):
        """Searches for about so much work. Returns the best solution if it is new, at once if it is the first."""
        cdef Work end = self.net.work + work
        cdef bint had_solution = self.has_solution and self.net.model.cost != NONE
        with nogil:
            while self.net.work < end and not self.exhausted and (had_solution or not self.has_news):
                self.net.work += 8
                self.step()
        if not self.has_news:
            return None
        self.has_news = False
        mark = self.net.mark()
        list_best(self)
        self.net.apply(self.settings.data(), self.settings.size())
        solution = self.wiring.read_solution()
        self.net.undo(mark)
        if self.net.model.cost == NONE and not self.exhausted:
            self.perturb(1 + self.random.below(3))
        return solution

    def adopt(self, Assignment solution):
        """Goes on from a better solution that another engine has found."""
        with nogil:
            self.wiring.decisions_for(solution, self.settings)
            self.jump(self.settings)
        self.has_news = self.has_news and self.best_cost < solution.values[self.net.model.cost]

    def start_from(self, Assignment values, dict penalties):
        """Goes on from values that need not be a solution."""
        with nogil:
            self.wiring.decisions_for(values, self.settings)
            self.jump(self.settings)

    def report(self):
        """The present values, and for the variables blamed for the most penalised parts a share of that blame."""
        cdef int cursor = NONE
        penalties = {}
        for part in self.net.violated:
            var = blame(self.net, part, &cursor).var
            if 0 <= var < self.wiring.plan.source_count:
                penalties[var] = max(
                    penalties.get(var, 0), self.net.parts[part].weight * self.net.part_info[part].scale
                )
            if len(penalties) == 1000:
                break
            cursor = NONE
        heaviest = max(penalties.values(), default=1)
        return self.wiring.read_solution(), {var: penalty / heaviest for var, penalty in penalties.items()}

    cdef void step(self) noexcept nogil:
        pass

    cdef void on_solution(self) noexcept nogil:
        pass

    cdef void commit(self, int tenure) noexcept nogil:
        """Makes the moves in `moves.taken` final, and notes a better solution."""
        self.net.commit()
        self.moves.steps += 1
        for setting in self.moves.taken:
            variable = &self.moves.variables[setting.var]
            variable.left, variable.moved, variable.tabu_until = (
                setting.value,
                self.moves.steps,
                self.moves.steps + tenure,
            )
            if not self.has_drifted[setting.var]:
                self.has_drifted[setting.var] = True
                self.drifted.push_back(setting.var)
        self.moves.taken.clear()
        self.exhausted |= self.wiring.decisions.empty()
        if self.net.broken or self.net.cost() >= self.best_cost and not self.enumerates:
            return
        for var in self.drifted:
            self.best_values[var], self.has_drifted[var] = self.net.values[var], False
        self.drifted.clear()
        self.has_solution = self.has_news = True
        if self.net.model.cost != NONE:
            self.best_cost = self.net.cost()
            self.exhausted |= self.best_cost == self.net.model.low[self.net.model.cost]
            self.on_solution()

    cdef void jump(self, Move& settings) noexcept nogil:
        for setting in settings:
            if setting.value != self.net.values[setting.var]:
                self.moves.taken.push_back(Setting(setting.var, self.net.values[setting.var]))
        self.net.apply(settings.data(), settings.size())
        self.commit(0)

    cdef void return_to_best(self) noexcept nogil:
        list_best(self)
        self.jump(self.settings)

    cdef void arrange(self) noexcept nogil:
        """Has each keeper satisfy itself."""
        cdef Move proposed
        for node in range(self.moves.records.size()):
            if self.moves.records[node].empty():
                continue
            proposed.clear()
            self.settings.clear()
            (<Constraint>self.net.constraints[node]).arrange(self.net, proposed)
            for setting in proposed:
                if self.moves.variables[setting.var].keeper == node:
                    self.settings.push_back(setting)
            self.jump(self.settings)

    cdef void perturb(self, int count) noexcept nogil:
        """Makes random moves."""
        cdef double temperature = self.moves.temperature
        self.moves.temperature = 1e30
        for _ in range(count):
            var = self.wiring.decisions[self.random.below(self.wiring.decisions.size())]
            self.moves.variables[var].tabu_until = 0
            self.moves.begin()
            self.moves.consider(Setting(var, self.net.values[var]))
            self.moves.apply_best()
        self.moves.temperature = temperature
        self.commit(0)

    cdef void aim_at(self, Value target) noexcept nogil:
        self.target = max(target, self.net.model.low[self.net.model.cost])
        for ceiling in self.wiring.ceilings:
            self.net.set_ceiling(ceiling.node, self.target - ceiling.offset)
        self.net.commit()

    cdef void consider_cost(self, int count) noexcept nogil:
        """Prices variables that could lower the cost."""
        cdef Var cost = self.net.model.cost
        cdef Setting wish
        for _ in range(count):
            if self.net.missed_goals.size() and self.random.chance(0.7):
                self.moves.consider_part(self.net.missed_goals[self.random.below(self.net.missed_goals.size())], 1)
                continue
            gain = <Value>(self.cost_step * exp(3 * self.random.uniform() - 2)) + 1
            wish = trace(self.net, Setting(cost, max(self.net.cost() - gain, self.net.model.low[cost])))
            if wish.var == NONE:
                wish.var = self.wiring.decisions[self.random.below(self.wiring.decisions.size())]
                wish.value = self.net.values[wish.var]
            if self.moves.variables[wish.var].priced != self.moves.round:
                self.moves.consider(wish)

    cdef double base_weight(self, int part) noexcept nogil:
        """A soft constraint already counts in the cost."""
        return 0 if part >= self.net.first_goal and self.wiring.ceilings.empty() else 1 / self.net.part_info[part].scale

    cdef void raise_weight(self, int part, double amount) noexcept nogil:
        self.net.set_weight(part, self.net.parts[part].weight + amount)
        if not self.is_raised[part]:
            self.is_raised[part] = True
            self.raised.push_back(part)

    cdef void fade_weights(self, double factor, double steps) noexcept nogil:
        """Scales what each part has learned, then takes off some steps. Whole steps keep plateaus level."""
        cdef size_t kept = 0
        self.net.work += 3 * self.raised.size()
        for k in range(self.raised.size()):
            part = self.raised[k]
            step = 1 / self.net.part_info[part].scale
            extra = factor * (self.net.parts[part].weight - self.base_weight(part))
            extra -= steps * (step if self.base_weight(part) else 0.5 * step * self.net.pressure)
            self.is_raised[part] = extra > 1e-3 * step * (1 if self.base_weight(part) else self.net.pressure)
            self.net.set_weight(part, self.base_weight(part) + (extra if self.is_raised[part] else 0))
            self.raised[kept] = part
            kept += self.is_raised[part]
        self.raised.resize(kept)


cdef void list_best(LocalSearch self) noexcept nogil:
    self.settings.clear()
    for var in self.drifted:
        self.settings.push_back(Setting(var, self.best_values[var]))


cdef void follow_hints(LocalSearch self) noexcept nogil:
    self.settings.clear()
    for hint in self.net.model.hints:
        test = self.net.tested[hint.var]
        if self.net.is_decision(hint.var) and self.wiring.needs[hint.var]:
            self.settings.push_back(hint)
        elif test.var != NONE and hint.value and self.net.is_decision(test.var):
            self.settings.push_back(test)
    self.jump(self.settings)


cdef double measure_cost_step(LocalSearch self) noexcept nogil:
    """The geometric mean of the changes that random moves make."""
    cdef double total = 0, count = 0
    cdef Work end = self.net.work + 300_000
    cdef Setting setting
    for _ in range(200 if self.net.model.cost != NONE and not self.wiring.decisions.empty() else 0):
        setting.var = self.wiring.decisions[self.random.below(self.wiring.decisions.size())]
        setting.value = self.net.model.sample(setting.var, self.random)
        mark, before = self.net.mark(), self.net.cost()
        self.net.apply(&setting, 1)
        if self.net.cost() != before:
            total, count = total + log(fabs(self.net.cost() - before)), count + 1
        self.net.undo(mark)
        if self.net.work > end:
            break
    return exp(total / count) if count else 1
