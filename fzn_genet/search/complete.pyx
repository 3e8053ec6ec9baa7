"""The search that proves: clause learning over the whole model, alternating the model's own search with activity."""
from cython cimport final
from libcpp.algorithm cimport sort
from libcpp.pair cimport pair
from libcpp.vector cimport vector

from fzn_genet.complete.literals cimport Literal, at_most, negated, plus
from fzn_genet.complete.solver cimport CLAUSE, Literals, Reason
from fzn_genet.core.types cimport NONE, UNBOUNDED, Value, Work, luby
from fzn_genet.model.model cimport Model
from fzn_genet.search.tree_search cimport Outcome, TreeSearch

cdef Work RESTART_CONFLICTS = 60
cdef Work ESTIMATE_WORK = 100_000_000  # before an estimated bound is given up
cdef Work RELAXING_WORK = 15_000_000  # before the linear relaxation is built
cdef Work TRIAL_WORK = 300_000_000  # for the relaxation to get to its first conflict, before it is judged
cdef int LARGEST_RELAXED = 1_000_000
cdef Work IMPROVISING_WORK = 10_000_000  # at most; a made-up annotation finds an easy first solution or none


@final
cdef class Complete(TreeSearch):
    cdef bint enumerates, ignores_annotations, ignores_activity, running
    cdef vector[char] is_shown
    cdef Work last_conflict, began, annotated_work, improvised_work, free_work, relaxed_work
    cdef Value stride  # the improvement that the next dive asks for
    cdef int assumed
    cdef readonly bint is_opening  # the first dive, by the model's own search, goes on while it gets deeper
    cdef size_t opened  # how deep it was when it last got more conflicts
    cdef Value estimate
    cdef Work estimate_until, relaxes_from
    cdef Value plain_bound  # on the cost, before the relaxation was built

    def __init__(
        self, Model model, seed, bint breaks_symmetry=True, bint enumerates=False, str activity="mixed",
        Work relaxes_from=RELAXING_WORK,
    ):
        super().__init__(model, seed, breaks_symmetry)
        self.enumerates, self.stride, self.learner.period = enumerates, 1, 8000
        self.ignores_annotations = activity == "only" or model.branchings.empty()
        self.ignores_activity, self.is_opening = activity == "off", not self.ignores_annotations
        self.relaxes_from = UNBOUNDED if self.ignores_activity or model.size > LARGEST_RELAXED else relaxes_from
        self.is_shown.resize(self.solver.tested.size())
        for var in model.shown:
            self.is_shown[var] = True

    @property
    def bound(self):
        """No solution that it has not yet ruled out costs less."""
        return self.solver.root_lower[plus(self.model.cost)]

    def expect(self, Value cost):
        """The bound is assumed, so if it is refuted the solver learns its negation and goes on from there."""
        self.estimate, self.estimate_until, self.running = cost, self.solver.work + ESTIMATE_WORK, False

    cdef void on_interruption(self) noexcept nogil:
        self.running = self.is_opening = False

    cdef void advance(self) noexcept nogil:
        cdef Outcome outcome
        cdef Value before = self.best_cost
        if not self.running and not self.begin_run():
            return
        self.began = self.solver.work
        outcome = self.search(self.assumed, self.last_conflict)
        if self.is_relaxed:
            self.relaxed_work += self.solver.work - self.began
        elif self.brancher.improvises:
            self.improvised_work += self.solver.work - self.began
        elif self.brancher.annotated:
            self.annotated_work += self.solver.work - self.began
        else:
            self.free_work += self.solver.work - self.began
        if outcome == Outcome.SPENT and self.is_opening and self.longest_dive > self.opened:
            if self.learner.conflicts >= self.last_conflict:
                self.last_conflict, self.opened = self.last_conflict + RESTART_CONFLICTS, self.longest_dive
                outcome = Outcome.PAUSED
        self.running = outcome == Outcome.PAUSED and not self.learner.is_crowded()
        self.running &= not self.is_relaxed or self.relaxed_work <= 1.5 * self.allowance()
        self.is_opening &= self.running
        if outcome == Outcome.SOLVED:
            self.record()
            if self.model.cost != NONE:
                self.stride = 1 if before == UNBOUNDED else min(2 * max(self.stride, 1), <Value>1 << 60)
                self.cap_cost(self.best_cost - 1)
            elif self.enumerates:
                self.running = self.block_solution()
            else:
                self.exhausted = True
        elif outcome != Outcome.PAUSED:
            self.stride = self.stride // 4 if outcome == Outcome.SPENT else self.stride // 2
            self.restarts += 1

    cdef bint begin_run(self) noexcept nogil:
        if not self.restart():
            return False
        self.is_relaxed = self.solver.work >= self.relaxes_from and self.relaxed_work <= self.allowance()
        if self.is_relaxed and self.rounding is None:
            self.plain_bound = self.solver.low(max(self.model.cost, 0))
            self.relax()
        self.brancher.annotated = not self.ignores_annotations and (
            self.ignores_activity or self.annotated_work <= self.free_work // 2
        )
        self.brancher.improvises = self.best.empty() and not (self.ignores_activity or self.brancher.annotated) and (
            self.improvised_work < min(self.free_work // 3, IMPROVISING_WORK)
        )
        if self.brancher.improvises:
            self.brancher.improvise(self.source_count)
        self.brancher.guided = not self.brancher.improvises and self.heeds_guide()
        if self.restarts % 32 == 0:
            self.longest_dive = 0
        self.brancher.greed = 0.5 if self.restarts % 4 == 3 else 0
        self.last_conflict = self.learner.conflicts + RESTART_CONFLICTS * luby(self.restarts // 2 + 1)
        if self.brancher.improvises:
            self.last_conflict = self.learner.conflicts + RESTART_CONFLICTS
        self.assumed, self.running = 0, True
        if self.model.cost == NONE or self.is_relaxed:
            return True
        low, high = self.solver.low(self.model.cost), self.solver.high(self.model.cost)
        if self.solver.work < self.estimate_until and low <= self.estimate < high:
            self.solver.decide(at_most(plus(self.model.cost), self.estimate))
            self.assumed = 1
        elif self.stride > 2:
            self.stride = min(self.stride, (high - low) // 2)
            if self.stride > 2:
                self.solver.decide(at_most(plus(self.model.cost), high - self.stride))
                self.assumed = 1
                self.last_conflict = self.learner.conflicts + RESTART_CONFLICTS
        return True

    cdef double allowance(self) noexcept nogil:
        """The work that the runs on the relaxation deserve: more, the more of the gap it closes."""
        cdef double share = 0.1, tightness
        if self.rounding is not None and self.best_cost != UNBOUNDED:
            tightness = (self.solver.root_lower[plus(self.model.cost)] - self.plain_bound) / (
                1.0 + self.best_cost - self.plain_bound
            )
            share = 0.04 + 3 * tightness ** 4 * self.rounding.potency()
            if not self.rounding.conflicts and self.relaxed_work <= TRIAL_WORK:
                share = max(share, 0.5)
        return share * (self.annotated_work + self.free_work)

    cdef bint heeds_guide(self) noexcept nogil:
        """The guide is the best solution, or before that the warm start, or else the longest dive."""
        if not self.best.empty():
            return self.restarts % 3 == 0 if self.brancher.annotated else self.restarts % 8 < 4
        if not self.model.hints.empty():
            return self.restarts % 4 == 0
        return not self.brancher.annotated and self.restarts // 16 % 2 == 1

    cdef bint block_solution(self) noexcept nogil:
        """Rules out this solution's shown values, and backs up as little as that takes. False if no other can exist."""
        cdef Literals facts, clause
        cdef vector[pair[int, int]] by_event
        cdef int top, next
        self.describe_solution(facts)
        for i in range(facts.size()):
            by_event.push_back(pair[int, int](-self.solver.event_of(facts[i]), i))
        sort(by_event.begin(), by_event.end())
        for entry in by_event:
            clause.push_back(negated(facts[entry.second]))
        if clause.size() < 2:
            self.activity.backtrack(0)
            self.solver.add_clause(clause)
            return False
        top, next = self.solver.events[-by_event[0].first].level, self.solver.events[-by_event[1].first].level
        self.activity.backtrack(min(top - 1, next))
        place = self.solver.attach(clause, 0)
        if next < top and place == NONE:
            self.solver.imply(negated(clause[1]), clause[0])
        elif next < top:
            self.solver.infer(clause[0], Reason(CLAUSE, place, 0))
        return True

    cdef void describe_solution(self, Literals& facts) noexcept nogil:
        """The decisions, if all are on shown variables; or else the shown variables' values."""
        cdef bint by_decisions = True
        for level in self.solver.levels:
            side = self.solver.events[level.events].side
            owner = self.solver.tested[side >> 1].var
            by_decisions &= self.is_shown[side >> 1] != 0 or owner != NONE and self.is_shown[owner] != 0
            facts.push_back(Literal(self.solver.events[level.events].new, side))
        if not by_decisions:
            facts.clear()
            for var in self.model.shown:
                self.solver.because_value(var)
            facts.assign(self.solver.reasons.begin() + self.solver.reasons_used, self.solver.reasons.end())
            self.solver.reasons.resize(self.solver.reasons_used)
        sort(facts.begin(), facts.end(), is_stronger)
        kept = 0
        for i in range(facts.size()):
            if i == 0 or facts[i].side != facts[i - 1].side:
                facts[kept] = facts[i]
                kept += 1
        facts.resize(kept)


cdef bint is_stronger(Literal a, Literal b) noexcept nogil:
    return a.side < b.side or a.side == b.side and a.bound > b.bound
