"""A search for one recognised structure, on arrays of its own.

At first it is trusted: it runs free, and only its best state is completed to a solution of the whole model. Once that
fails, or costs other than it said, the model has more to it. It then starts from a solution, and every move that it
wants to make is first put to the judge.
"""
from libc.math cimport log, pow

from fzn_genet.core.random cimport Random
from fzn_genet.core.types cimport NONE, UNBOUNDED
from fzn_genet.presolve.plan cimport Plan

from functools import partial

from fzn_genet.search.judges import judge_for

cdef Work FIRST_CYCLE = 10_000_000
cdef double DOUBT = 0.08  # of its share is left to it once it has turned out not to know the whole model
cdef Work PATIENCE = 300  # best states turned down in a row


cdef class Specialist(Search):
    def __init__(self, Model model, Plan plan, seed, variables, derived=()):
        """It decides `variables`, and can offer values for `derived`, which count for as long as it is trusted."""
        self.model, self.random, self.judge = model, Random(seed), judge_for(model, plan, [*variables, *derived])
        self.second_judge = partial(judge_for, model, plan, variables) if derived else None
        self.draft, self.elite, self.solution = Assignment(), Assignment(), Assignment()
        self.draft.values = model.low
        self.estimate = self.best_estimate = self.best_cost = self.offset = UNBOUNDED
        self.trusted, self.cycle_length = True, FIRST_CYCLE

    @property
    def work(self):
        return self.spent + self.judge.work

    @property
    def appetite(self):
        return 1 if self.trusted else DOUBT

    def statistics(self):
        return {"moves": self.steps}

    def run(self, Work work):
        cdef Work end = self.spent + self.judge.work + work
        cdef bint had_solution = self.has_solution
        with nogil:
            while self.spent + self.judge.work < end and not self.exhausted and (had_solution or not self.is_pending):
                if self.spent + self.judge.work > self.cycle_began + self.cycle_length:
                    self.begin_cycle()
                self.steps += 1
                self.spent += 4
                self.step()
            self.submit()
        if self.second_judge and not self.trusted:
            self.spent, self.judge, self.second_judge = self.spent + self.judge.work, self.second_judge(), None
            self.trusted, self.is_grounded, self.offset, self.best_estimate = True, False, UNBOUNDED, UNBOUNDED
        if not self.has_news:
            return None
        self.has_news, found, self.solution = False, self.solution, Assignment()
        return found

    def adopt(self, Assignment solution):
        self.has_solution, self.has_news, self.is_pending = True, False, False
        self.best_cost, self.elite.values = solution.values[self.model.cost], solution.values
        if self.trusted and self.offset != UNBOUNDED and not self.is_grounded:
            self.best_estimate = self.best_cost - self.offset
        else:
            self.estimate = self.best_estimate = self.load(solution.values.data())
            self.cost, self.is_grounded = self.best_cost, not self.trusted

    def report(self):
        self.describe(self.draft.values.data())
        return self.draft.replacing(0, 0), {}

    cdef void step(self) noexcept nogil:
        pass

    cdef void describe(self, Value* values) noexcept nogil:
        pass

    cdef Value load(self, const Value* values) noexcept nogil:
        return UNBOUNDED

    cdef void begin_cycle(self) noexcept nogil:
        """Cycles of cooling grow longer, and each starts from the best solution."""
        self.submit()
        self.cycles += 1
        self.cycle_began, self.cycle_length = self.spent + self.judge.work, 2 * self.cycle_length
        if self.has_solution:
            self.estimate, self.cost = self.load(self.elite.values.data()), self.best_cost
            self.is_grounded = not self.trusted

    cdef double tolerance(self) noexcept nogil:
        """By how much the next move may be worse."""
        cdef double progress = (self.spent + self.judge.work - self.cycle_began) / <double>self.cycle_length
        return -self.hottest * pow(self.coldest / self.hottest, progress) * log(self.random.uniform())

    cdef bint accepts(self, Value estimate, double tolerance) noexcept nogil:
        """Whether the state, as just changed, may stay."""
        if estimate - tolerance > self.estimate:
            return False
        if self.is_grounded:
            self.describe(self.draft.values.data())
            if not self.judge.accepts(self.draft) or self.judge.cost - tolerance > self.cost:
                return False
            self.cost, self.estimate = self.judge.cost, estimate
            take_judged(self)
        else:
            self.reach(estimate)
        return True

    cdef void reach(self, Value estimate) noexcept nogil:
        self.estimate = estimate
        if estimate < self.best_estimate:
            self.best_estimate, self.is_pending = estimate, True
            self.describe(self.draft.values.data())
            self.spent += self.judge.given.size() // 4

    cdef void submit(self) noexcept nogil:
        if not self.is_pending:
            return
        self.is_pending = False
        if self.judge.accepts(self.draft):
            self.rejections = 0
            self.trusted &= self.offset == UNBOUNDED or self.offset == self.judge.cost - self.best_estimate
            self.offset = self.judge.cost - self.best_estimate
            take_judged(self)
        else:
            self.trusted, self.rejections = False, self.rejections + 1
            self.exhausted |= self.rejections > PATIENCE
        if not self.trusted and self.has_solution:
            self.estimate = self.best_estimate = self.load(self.elite.values.data())
            self.cost, self.is_grounded = self.best_cost, True


cdef void take_judged(Specialist self) noexcept nogil:
    if self.judge.cost < self.best_cost:
        self.judge.write_solution(self.solution)
        self.best_cost, self.elite.values = self.judge.cost, self.solution.values
        self.has_solution = self.has_news = True
        self.exhausted |= self.model.cost == NONE
