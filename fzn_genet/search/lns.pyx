"""Large neighbourhood search by assumptions, so that what one round learns serves the next.

Even the bound on the cost is an assumption. So when rounds stop gaining, one may kick the search to a worse solution.
"""
from cpython.ref cimport PyObject
from cython cimport final
from libc.math cimport ceil, sqrt
from libcpp.vector cimport vector

from fzn_genet.complete.literals cimport Literal, at_least, at_most, plus
from fzn_genet.complete.solver cimport DECIDED, Reason
from fzn_genet.constraints.difference cimport Arc
from fzn_genet.core.types cimport NONE, UNBOUNDED, Value, Work
from fzn_genet.model.model cimport Model
from fzn_genet.model.root_bounds cimport RootBounds
from fzn_genet.presolve.plan cimport Plan
from fzn_genet.search.diving cimport Diver
from fzn_genet.search.neighbourhoods cimport Neighbourhoods, Shape
from fzn_genet.search.tree_search cimport Outcome, TreeSearch

cdef Work CONFLICTS = 30  # for a round; more once rounds stop gaining
cdef Work FIRST_PATIENCE = 60  # rounds without a gain before a kick
cdef int MOST_GAINS = 8  # in one round
cdef Work RELAXING_WORK = 6_000_000  # before the linear relaxation is built
cdef Work ROOT_WORK = 150_000_000  # at most, for solving that at the root
cdef Work RELAXED_ROUND = 2_000_000  # work, and more once rounds stop gaining
cdef int LARGEST_RELAXED = 3_000_000
cdef Value MOST_LABELS = 64  # a variable with more values, none of which matters singly, is a quantity such as a time

cdef enum Grip:  # how a quantity that is not free is held
    VALUE
    ORDER  # by its place among the others, and no later than it was
    LOOSE  # by its place alone, and the linear relaxation finds its value

cdef struct Arm:
    PyObject* neighbourhoods
    Shape shape
    Grip grip
    double share  # of its pool that it sets free
    double gain, work  # recent
    Work rounds


@final
cdef class Lns(TreeSearch):
    cdef list pools
    cdef vector[Arm] arms
    cdef vector[char] is_quantity, is_ordered
    cdef int arm  # of the round under way, or NONE
    cdef Neighbourhoods loose  # for the rounds on the relaxation, if there are to be any
    cdef Diver diver
    cdef Work began, last_conflict, last_work, stale_rounds, relaxes_from
    cdef Value cost_before, stride
    cdef int gains
    cdef vector[Value] elite  # the best solution known; `best` is the one that the rounds work on
    cdef Value elite_cost, margin
    cdef Work patience
    cdef vector[Literal] advice  # bounds that every solution better than the elite obeys
    cdef bint drifts  # the round accepts an equal cost

    def __init__(self, Model model, Plan plan, seed, Work relaxes_from=RELAXING_WORK):
        super().__init__(model, seed, False)
        self.arm, self.pools, self.patience = NONE, [], FIRST_PATIENCE
        self.is_quantity.resize(self.source_count)
        self.is_ordered.resize(self.source_count)
        for var in range(self.source_count):
            self.is_quantity[var] = model.count(var) > MOST_LABELS and not self.encoder.is_labelled(var)
        for arc in self.encoder.differences.arcs:
            if not self.solver.holds(arc.condition) and arc.source >> 1 < self.source_count:
                self.is_ordered[arc.source >> 1] = True
        decisions = [var for var in plan.decisions if var < self.source_count]
        decisions = sorted({*decisions, *(origin.source for origin in plan.origins if origin.value != NONE)})
        annotated = [
            var for var in dict.fromkeys(model.branched) if not self.is_quantity[var] or not self.brancher.leaning[var]
        ]
        labels = [var for var in decisions if not self.is_quantity[var]]
        for pool in dict.fromkeys(map(tuple, (annotated, decisions, labels))):
            if neighbourhoods := self.open_pool(pool):
                self.add_arms(neighbourhoods, VALUE)
                if any([self.is_quantity[var] for var in pool]):
                    self.add_arms(neighbourhoods, ORDER)
        self.exhausted |= self.arms.empty()
        if model.size <= LARGEST_RELAXED:
            self.loose, self.relaxes_from = self.open_pool(self.choices(decisions)), relaxes_from

    cdef list choices(self, list decisions):
        """What a round on the relaxation holds. A switch counts even if local search derives it from a quantity."""
        switches = [
            var for var in range(self.source_count)
            if self.model.count(var) == 2 and not self.model.introduced[var] and self.survey.definer[var] == NONE
        ]
        return sorted({*switches, *(var for var in decisions if self.is_ordered[var] or not self.is_quantity[var])})

    cdef Neighbourhoods open_pool(self, variables):
        pool = [var for var in variables if var != self.model.cost and var != self.model.symmetry]
        self.pools.append(Neighbourhoods(self, pool) if len(pool) > 1 else None)
        return self.pools[len(self.pools) - 1]

    def heed(self, RootBounds bounds):
        """Not at its root, since kicks pass through worse solutions."""
        self.advice.clear()
        for side in bounds.raised:
            if bounds.lower[side] > self.solver.root_lower[side]:
                self.advice.push_back(Literal(bounds.lower[side], side))

    cdef void add_arms(self, Neighbourhoods neighbourhoods, Grip grip) noexcept nogil:
        share = min(0.3, 4 / sqrt(neighbourhoods.pool.size()))
        for shape in range(<int>Shape.SHAPES):
            if neighbourhoods.offers(<Shape>shape):
                self.arms.push_back(Arm(<PyObject*>neighbourhoods, <Shape>shape, grip, share, 0, 0, 0))

    cdef void solve_root(self) noexcept nogil:
        """Over as many turns as it takes. Even a point that is not yet the best says what is promising."""
        if self.rounding is None:
            self.relax()
            self.last_work = self.solver.work + ROOT_WORK
        self.solver.infeasible |= not self.rounding.relaxation.propagate(self.end) and not self.solver.overwhelmed
        if self.solver.work < self.end or self.solver.work >= self.last_work:
            self.loose.remember(self.rounding.relaxation)
            self.add_arms(self.loose, LOOSE)
            self.relaxes_from = UNBOUNDED
            with gil:
                self.diver = Diver(self)

    cdef void on_adoption(self) noexcept nogil:
        self.elite, self.elite_cost, self.arm, self.stale_rounds = self.best, self.best_cost, NONE, 0

    cdef void advance(self) noexcept nogil:
        cdef Outcome outcome = Outcome.REFUTED
        if self.arm == NONE:
            if not self.restart():
                return
            if self.solver.work >= self.relaxes_from and self.loose is not None:
                self.solve_root()
                return
            self.begin_round()
        if self.solver.level() or self.assume():
            outcome = self.dive() if self.arms[self.arm].grip == LOOSE else self.search(1, self.last_conflict)
        if outcome == Outcome.PAUSED:
            return
        if outcome == Outcome.SOLVED:
            self.take_solution()
            self.stride = min(max(4 * self.stride, self.cost_before - self.best_cost), <Value>1 << 60)
            self.gains += 1
            if self.best_cost < self.cost_before and self.gains < MOST_GAINS and self.restart():
                self.drifts, self.margin = False, 0
                return
        elif self.stride > 2 and outcome == Outcome.REFUTED and self.restart():
            self.stride = 1
            return
        self.end_round(outcome)

    cdef Outcome dive(self) noexcept nogil:
        cdef Outcome outcome = self.diver.search()
        while outcome == Outcome.SOLVED:
            self.take_solution()
            outcome = self.diver.search_on(self.best_cost - 1)
        return outcome

    cdef inline Work stubbornness(self) noexcept nogil:
        return min((self.patience - FIRST_PATIENCE) // 4 + self.stale_rounds // 8, 1000)

    cdef void take_solution(self) noexcept nogil:
        cdef bint had_news = self.has_news
        self.record()
        self.has_news = had_news or self.best_cost < self.elite_cost
        if self.best_cost <= self.elite_cost:
            self.elite, self.elite_cost = self.best, self.best_cost

    cdef void prepare_kick(self) noexcept nogil:
        """From the best solution, or now and then from where the last kick led."""
        cdef double room = self.elite_cost - self.solver.root_lower[plus(self.model.cost)]
        if self.random.chance(0.6):
            self.best, self.brancher.guide, self.best_cost = self.elite, self.elite, self.elite_cost
        self.margin = 1 + <Value>(room * 0.3 * self.random.uniform() ** 2)
        self.stale_rounds, self.patience = 0, self.patience + 2 + self.patience // 32

    cdef void begin_round(self) noexcept nogil:
        cdef double best = -1, total_gain = 1e-9, total_work = 1, count = self.arms.size()
        for arm in self.arms:
            total_gain, total_work = total_gain + arm.gain, total_work + arm.work
        for index in range(self.arms.size()):
            arm = self.arms[index]
            hope = 0.3 * (0.1 + 3 * self.rounding.potency() ** 2 if arm.grip == LOOSE else 1)
            merit = (arm.gain * count + hope * total_gain) / (arm.work * count + 0.02 * total_work)
            merit *= 0.3 + self.random.uniform()
            if merit > best:
                best, self.arm = merit, index
        arm, self.margin = self.arms[self.arm], 0
        if self.stale_rounds > self.patience and not self.has_news and arm.grip != LOOSE:
            self.prepare_kick()
            arm.share = min(arm.share * (1.5 + 2 * self.random.uniform()), 1.0)
        self.began, self.cost_before, self.stride, self.gains = self.solver.work, self.best_cost, 1, 0
        self.drifts = self.margin > 0 or self.stale_rounds > 10 and arm.grip != LOOSE and self.random.chance(0.3)
        self.last_conflict = self.learner.conflicts + CONFLICTS + self.stubbornness()
        self.brancher.annotated = self.brancher.own > 0 and self.random.chance(0.2)
        self.brancher.guided = self.margin > 0 or self.random.chance(0.35)
        self.brancher.noise = 0.9 if self.margin else 0.3 if self.drifts else 0
        self.brancher.greed = self.random.uniform()
        size = (<Neighbourhoods>arm.neighbourhoods).pool.size()
        (<Neighbourhoods>arm.neighbourhoods).choose(arm.shape, max(2, <int>(arm.share * size + self.random.uniform())))

    cdef bint assume(self) noexcept nogil:
        """Opens one level with the bound and all that the round holds still."""
        cdef Arm arm = self.arms[self.arm]
        cdef Value bound = self.best_cost + self.margin if self.drifts else self.best_cost - max(1, self.stride // 2)
        self.solver.open_level()
        if bound < self.elite_cost:
            self.solver.work += self.advice.size()
            for literal in self.advice:
                self.hold(literal)
        if arm.grip == LOOSE:
            self.diver.begin(bound, RELAXED_ROUND + 30_000 * self.stubbornness())
        if arm.shape == Shape.CORE:
            self.hold_ideals()
        else:
            self.hold_values(<Neighbourhoods>arm.neighbourhoods, arm.grip)
        self.solver.work += (<Neighbourhoods>arm.neighbourhoods).pool.size()
        return self.solver.infer(at_most(plus(self.model.cost), bound), Reason(DECIDED, 0, 0))

    cdef inline void hold(self, Literal literal) noexcept nogil:
        if not self.solver.fails(literal):
            self.solver.infer(literal, Reason(DECIDED, 0, 0))

    cdef void hold_values(self, Neighbourhoods neighbourhoods, Grip grip) noexcept nogil:
        for var in neighbourhoods.pool:
            if neighbourhoods.is_free[var]:
                continue
            if grip == VALUE or not self.is_quantity[var]:
                self.assume_value(var, self.best[var])
            elif grip == ORDER and not self.is_ordered[var]:
                self.hold(at_most(plus(var), self.best[var]))
        if grip != VALUE:
            self.hold_orders(neighbourhoods.is_free.data())

    cdef void hold_ideals(self) noexcept nogil:
        """Where the relaxation has them, which may be far from any solution so far."""
        for ideal in self.loose.ideals:
            if not self.loose.is_free[ideal.owner] and not self.is_quantity[ideal.owner]:
                low, high = <Value>(ideal.value + 1e-5), <Value>ceil(ideal.value - 1e-5)
                if high < ideal.column.span:
                    self.hold(at_most(plus(ideal.column.var), ideal.column.base + high))
                if low > 0:
                    self.hold(at_least(plus(ideal.column.var), ideal.column.base + low))

    cdef void hold_orders(self, const char* is_free) noexcept nogil:
        cdef Arc* arcs = self.encoder.differences.arcs.data()
        self.solver.work += self.encoder.differences.arcs.size()
        for k in range(self.encoder.differences.arcs.size() // 2):
            condition = arcs[2 * k].condition
            value = self.best[condition.side >> 1]
            if (-value if condition.side & 1 else value) >= condition.bound and not (
                is_free[arcs[2 * k].source >> 1] or is_free[arcs[2 * k].target >> 1] or is_free[condition.side >> 1]
            ):
                self.hold(condition)

    cdef void end_round(self, Outcome outcome) noexcept nogil:
        """A neighbourhood that was exhausted grows, and one that was not shrinks."""
        cdef Arm* arm = &self.arms[self.arm]
        cdef double step = 1 + 0.05 + 0.5 / sqrt(1 + arm.rounds)
        cdef bint improved = self.best_cost < self.cost_before
        if outcome == Outcome.REFUTED and (not improved or arm.grip == LOOSE):
            arm.share = min(arm.share * step, 1 - (1 - arm.share) / step)
        elif outcome == Outcome.SPENT:
            arm.share = max(arm.share / step, 1 - (1 - arm.share) * step)
        arm.share = max(1e-4, min(arm.share, 0.98))
        for index in range(self.arms.size()):
            self.arms[index].gain *= 0.998
            self.arms[index].work *= 0.998
        arm.gain += sqrt(<double>max(self.cost_before - self.best_cost, 0))
        arm.work += self.solver.work - self.began + 100
        arm.rounds += 1
        self.stale_rounds = 0 if improved else self.stale_rounds + 1
        self.restarts += 1
        self.solver.work += 100 + 4 * self.arms.size()
        self.arm = NONE
