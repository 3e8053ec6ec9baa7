"""Large neighbourhood search by assumptions, so that what one round learns serves the next.

Even the bound on the cost is an assumption. So when rounds stop gaining, one may kick the search to a worse solution.
"""
from cython cimport final
from libc.math cimport ceil
from libcpp.vector cimport vector

from fzn_genet.complete.literals cimport Literal, at_least, at_most, plus
from fzn_genet.complete.solver cimport DECIDED, Reason
from fzn_genet.constraints.difference cimport Arc
from fzn_genet.core.types cimport NONE, UNBOUNDED, Value, Work, clamp
from fzn_genet.model.model cimport Model
from fzn_genet.model.root_bounds cimport RootBounds
from fzn_genet.presolve.plan cimport Plan
from fzn_genet.search.arms cimport Arm, Arms, Grip
from fzn_genet.search.diving cimport Diver
from fzn_genet.search.neighbourhoods cimport Neighbourhoods, Shape
from fzn_genet.search.tree_search cimport Outcome, TreeSearch

cdef Work CONFLICTS = 30  # for a round; more once rounds stop gaining
cdef Work LEARNING_WORK = 2_000_000  # and fewer if analysing them takes more than this, as through a long sum
cdef Work OVERTIME = 12_000_000  # at most, past the end of a turn
cdef Work FIRST_PATIENCE = 60  # rounds without a gain before a kick
cdef int MOST_GAINS = 8  # in one round
cdef Work RELAXING_WORK = 6_000_000  # before the linear relaxation is built
cdef Work LOCAL_WORK = 150_000_000  # for the rounds that free a few quantities, before the root is solved
cdef Work ROOT_WORK = 150_000_000  # at most, for solving that at the root
cdef Work RELAXED_ROUND = 2_000_000  # work, and more once rounds stop gaining
cdef int LARGEST_RELAXED = 3_000_000
cdef Value MOST_LABELS = 64  # a variable with more values, none of which matters singly, is a quantity such as a time
cdef int MOST_LOOSE = 200  # quantities, past which some rounds on the relaxation free only a few of them


@final
cdef class Lns(TreeSearch):
    cdef list pools
    cdef Arms arms
    cdef vector[char] is_quantity, is_ordered
    cdef Arm* arm  # of the round under way, or NULL
    cdef Neighbourhoods loose  # for the rounds on the relaxation, if there are to be any
    cdef Neighbourhoods local  # the same with the quantities, if those are too many to solve for in each round
    cdef Diver diver
    cdef Work began, last_conflict, last_work, stale_rounds, relaxes_from
    cdef Value cost_before, stride
    cdef int gains
    cdef vector[Value] elite  # the best solution known; `best` is the one that the rounds work on
    cdef Value elite_cost, margin
    cdef Work patience, due
    cdef vector[Literal] advice  # bounds that every solution better than the elite obeys
    cdef bint drifts  # the round accepts an equal cost

    def __init__(self, Model model, Plan plan, seed, Work relaxes_from=RELAXING_WORK):
        super().__init__(model, seed, False)
        self.arms, self.pools, self.patience = Arms(self.random), [], FIRST_PATIENCE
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
                self.arms.add(neighbourhoods, Grip.VALUE, False)
                if any([self.is_quantity[var] for var in pool]):
                    self.arms.add(neighbourhoods, Grip.ORDER, False)
        self.exhausted |= self.arms.arms.empty()
        if model.size <= LARGEST_RELAXED:
            choices = self.choices(decisions)
            self.loose, self.relaxes_from = self.open_pool(choices), relaxes_from
            if len({*decisions} - {*choices}) > MOST_LOOSE:
                self.local = self.open_pool(sorted({*choices, *decisions}))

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

    def run(self, Work work):
        """Runs over to finish a round, since adopting another engine's solution would throw that away."""
        self.due = self.solver.work + work
        return super().run(work + OVERTIME)

    def heed(self, RootBounds bounds):
        """Not at its root, since kicks pass through worse solutions."""
        self.advice.clear()
        for side in bounds.raised:
            if bounds.lower[side] > self.solver.root_lower[side]:
                self.advice.push_back(Literal(bounds.lower[side], side))

    cdef void open_relaxation(self) noexcept nogil:
        self.relax()
        with gil:
            self.diver = Diver(self)
        if self.local is not None:
            self.arms.add(self.local, Grip.VALUE, True)
            self.relaxes_from += LOCAL_WORK

    cdef void solve_root(self) noexcept nogil:
        """Over as many turns as it takes. Even a point that is not yet the best says what is promising."""
        if self.rounding.relaxation.is_rough:
            self.rounding.relaxation.is_rough, self.last_work = False, self.solver.work + ROOT_WORK
            self.rounding.relaxation.focus()
        self.solver.infeasible |= not self.rounding.relaxation.propagate(self.end) and not self.solver.overwhelmed
        if self.solver.work < self.end or self.solver.work >= self.last_work:
            self.loose.remember(self.rounding.relaxation)
            self.arms.add(self.loose, Grip.LOOSE, True)
            self.rounding.relaxation.is_rough, self.relaxes_from = True, UNBOUNDED

    cdef void on_adoption(self) noexcept nogil:
        self.elite, self.elite_cost, self.stale_rounds = self.best, self.best_cost, 0
        self.arm = NULL

    cdef void advance(self) noexcept nogil:
        cdef Outcome outcome = Outcome.REFUTED
        if self.arm == NULL:
            if not self.restart():
                return
            if self.solver.work >= self.relaxes_from and self.loose is not None:
                if self.diver is None:
                    self.open_relaxation()
                else:
                    self.solve_root()
                return
            self.begin_round()
        if self.solver.level() or self.assume():
            outcome = self.dive() if self.arm.is_relaxed else self.search(1, self.last_conflict)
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
        self.arm = self.arms.choose(1 if self.diver is None else 0.1 + 3 * self.rounding.potency() ** 2)
        cdef Arm arm = self.arm[0]
        self.margin = 0
        if self.stale_rounds > self.patience and not self.has_news and not arm.is_relaxed:
            self.prepare_kick()
            arm.share = min(arm.share * (1.5 + 2 * self.random.uniform()), 1.0)
        self.began, self.cost_before, self.stride, self.gains = self.solver.work, self.best_cost, 1, 0
        self.drifts = self.margin > 0 or self.stale_rounds > 10 and not arm.is_relaxed and self.random.chance(0.3)
        affordable = clamp(LEARNING_WORK * (self.learner.conflicts + 1) // (self.learner.work + 1), 3, CONFLICTS)
        self.last_conflict = self.learner.conflicts + affordable + self.stubbornness()
        self.brancher.annotated = self.brancher.own > 0 and self.random.chance(0.2)
        self.brancher.guided = self.margin > 0 or self.random.chance(0.35)
        self.brancher.noise = 0.9 if self.margin else 0.3 if self.drifts else 0
        self.brancher.greed = self.random.uniform()
        size = (<Neighbourhoods>arm.neighbourhoods).pool.size()
        (<Neighbourhoods>arm.neighbourhoods).choose(arm.shape, max(2, <int>(arm.share * size + self.random.uniform())))

    cdef bint assume(self) noexcept nogil:
        """Opens one level with the bound and all that the round holds still."""
        cdef Arm* arm = self.arm
        cdef Value bound = self.best_cost + self.margin if self.drifts else self.best_cost - max(1, self.stride // 2)
        self.solver.open_level()
        if bound < self.elite_cost:
            self.solver.work += self.advice.size()
            for literal in self.advice:
                self.hold(literal)
        if arm.is_relaxed:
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
            if grip == Grip.VALUE or not self.is_quantity[var]:
                self.assume_value(var, self.best[var])
            elif grip == Grip.ORDER and not self.is_ordered[var]:
                self.hold(at_most(plus(var), self.best[var]))
        if grip != Grip.VALUE:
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
        cdef bint improved = self.best_cost < self.cost_before
        if outcome == Outcome.SPENT or outcome == Outcome.REFUTED and (not improved or self.arm.is_relaxed):
            self.arms.resize(self.arm, outcome == Outcome.REFUTED)
        self.arms.reward(self.arm, self.cost_before - self.best_cost, self.solver.work - self.began)
        self.stale_rounds = 0 if improved else self.stale_rounds + 1
        self.restarts += 1
        self.solver.work += 100 + 4 * self.arms.arms.size()
        self.arm = NULL
        if self.solver.work >= self.due:
            self.end = self.due
