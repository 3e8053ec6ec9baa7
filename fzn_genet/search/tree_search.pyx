"""What the searches on the complete solver share: posting the model, the search loop, and the best solution."""
from fzn_genet.complete.literals cimport Literal, always, at_least, at_most, plus
from fzn_genet.complete.relaxation cimport Relaxation
from fzn_genet.complete.solver cimport DECIDED, Reason
from fzn_genet.constraints.kinds cimport post
from fzn_genet.constraints.linear_forms cimport linearise
from fzn_genet.constraints.totals cimport post_totals
from fzn_genet.core.random cimport Random
from fzn_genet.core.types cimport NONE, UNBOUNDED, clamp
from fzn_genet.model.model cimport Kind, Row
from fzn_genet.model.root_bounds cimport RootBounds


cdef class TreeSearch(Search):
    def __init__(self, Model source, seed, bint breaks_symmetry):
        self.model, self.source_count, self.random = source.copy(), len(source), Random(seed)
        if self.model.symmetry != NONE and not self.model.is_fixed(self.model.symmetry):
            self.model.restrict(self.model.symmetry, breaks_symmetry, breaks_symmetry)
        self.solver = Solver(self.model)
        self.encoder = Encoder(self.solver)
        post_model(self.encoder, self.source_count)
        self.activity = Activity(self.solver)
        self.learner = Learner(self.solver, self.activity)
        self.brancher = Brancher(self.solver, self.activity, self.random)
        self.best_cost = UNBOUNDED
        self.survey = Survey(source)
        lean_towards_low_cost(self, self.survey.cost_terms)
        lean_towards_low_cost(self, self.survey.subtotals)
        if not self.model.hints.empty():
            self.brancher.guide = self.activity.phase
            for hint in self.model.hints:
                self.brancher.guide[hint.var] = hint.value
                self.activity.add(hint.var, 1)
            guide_equalities(self)
        with nogil:
            self.solver.index_equalities()
            self.restart()

    @property
    def work(self):
        return self.solver.work

    def statistics(self):
        return {
            "nodes": self.decisions, "failures": self.learner.conflicts, "restarts": self.restarts,
            "propagations": self.solver.propagations, "nogoods": self.solver.learned.size(),
            "peakDepth": self.deepest_level,
        }

    def run(self, Work work):
        """Searches for about so much work. Returns the best solution if it is new, at once if it is the first."""
        cdef bint had_solution = self.best_cost != UNBOUNDED
        self.end = self.solver.work + work
        with nogil:
            while self.solver.work < self.end and not self.exhausted and (had_solution or not self.has_news):
                self.advance()
        if not self.has_news:
            return None
        self.has_news = False
        return first_values(self.best, self.source_count)

    def report(self):
        """The values of the deepest dive, or None."""
        return None if self.deepest.empty() else (first_values(self.deepest, self.source_count), {})

    def adopt(self, Assignment solution):
        """Takes a better solution that another engine has found as the bound and the guide."""
        with nogil:
            self.best_cost, self.has_news = solution.values[self.model.cost], False
            self.guide_by(solution)
            self.best = self.brancher.guide
            self.on_adoption()

    def start_from(self, Assignment values, dict penalties):
        """Heads for values that need not be a solution, and looks first at the variables that were hard to satisfy."""
        for var, penalty in penalties.items():
            self.activity.add(var, penalty * self.activity.increment)
        for var in range(self.source_count):
            self.activity.phase[var] = values.values[var]
        for var in range(self.solver.tested.size()):
            test = self.solver.tested[var]
            if test.var != NONE:
                self.activity.phase[var] = self.activity.phase[test.var] == test.value

    def heed(self, RootBounds bounds):
        self.activity.backtrack(0)
        for side in bounds.raised:
            self.solver.infeasible |= not self.solver.imply(always(), at_least(side, bounds.lower[side]))
        self.on_interruption()

    def publish(self, RootBounds bounds):
        """What rests on symmetry breaking is not for the searches that ignore it."""
        if self.model.symmetry != NONE and self.model.is_true(self.model.symmetry):
            return
        for side in range(2 * self.source_count):
            if side >> 1 != self.model.symmetry:
                bounds.lift(side, self.solver.root_lower[side])

    cdef void on_interruption(self) noexcept nogil:
        pass

    cdef void advance(self) noexcept nogil:
        pass

    cdef void on_adoption(self) noexcept nogil:
        self.cap_cost(self.best_cost - 1)
        self.on_interruption()

    cdef void relax(self) noexcept nogil:
        """Builds the linear relaxation, at the root."""
        with gil:
            self.rounding = Rounding(Relaxation(linearise(self.solver, self.survey), self.random))
        self.rounding.relaxation.focus()

    cdef Outcome search(self, int assumed, Work last_conflict) noexcept nogil:
        """The first `assumed` levels are the caller's. Learning may take them back, which also ends the search."""
        cdef Literal decision
        while True:
            if not self.solver.propagate() or self.is_relaxed and not self.rounding.propagate(self.end):
                if self.solver.overwhelmed:
                    self.solver.overwhelmed, self.exhausted = False, self.solver.level() == 0
                    return SPENT
                note_depth(self)
                if self.is_relaxed:
                    self.rounding.conflicts += 1
                if not self.learner.learn(assumed):
                    return REFUTED
                if self.solver.level() < assumed:
                    return SPENT
            elif self.learner.conflicts >= last_conflict:
                return SPENT
            elif self.solver.work >= self.end:
                return PAUSED
            elif self.is_relaxed and self.rounding.choose(&decision) or self.brancher.choose(&decision):
                if self.solver.fails(decision):
                    return CONTRADICTED
                self.decisions += 1
                self.solver.work += 10
                self.solver.decide(decision)
            else:
                return SOLVED

    cdef bint restart(self) noexcept nogil:
        """Goes back to the root and propagates there. False if that is the end of the search."""
        self.activity.backtrack(0)
        if self.solver.infeasible or self.exhausted or not self.solver.propagate():
            self.exhausted, self.refuted = True, self.refuted or not self.exhausted and not self.solver.overwhelmed
            return False
        self.learner.clean_up()
        return True

    cdef void record(self) noexcept nogil:
        self.best.resize(self.solver.tested.size())
        for var in range(self.best.size()):
            self.best[var] = self.solver.low(var)
        self.brancher.guide = self.best
        self.solver.work += self.best.size() // 2
        if self.model.cost == NONE or self.best[self.model.cost] < self.best_cost:
            self.has_news = True
        if self.model.cost != NONE:
            self.best_cost = self.best[self.model.cost]

    cdef void cap_cost(self, Value cost) noexcept nogil:
        self.activity.backtrack(0)
        self.solver.infeasible |= not self.solver.imply(always(), at_most(plus(self.model.cost), cost))

    cdef bint assume_value(self, Var var, Value value) noexcept nogil:
        """On the level that is open. The equality Boolean, where there is one, makes for shorter clauses."""
        cdef Var boolean = self.solver.equality(var, value)
        if boolean != NONE:
            return self.solver.infer(at_least(plus(boolean), 1), Reason(DECIDED, 0, 0))
        return self.solver.infer(at_least(plus(var), value), Reason(DECIDED, 0, 0)) and self.solver.infer(
            at_most(plus(var), value), Reason(DECIDED, 0, 0)
        )

    cdef void guide_by(self, Assignment solution) noexcept nogil:
        """Propagates the solution, to learn the values of the solver's own variables."""
        cdef bint consistent = self.restart()
        if consistent:
            self.solver.open_level()
        for var in range(self.source_count if consistent else 0):
            consistent = consistent and (var == self.model.symmetry or self.assume_value(var, solution.values[var]))
        consistent = consistent and self.solver.propagate()
        self.solver.overwhelmed = False
        self.brancher.guide.assign(solution.values.begin(), solution.values.end())
        for var in range(self.source_count, self.solver.tested.size()):
            self.brancher.guide.push_back(clamp(self.activity.phase[var], self.solver.low(var), self.solver.high(var)))
        guide_equalities(self)
        self.activity.backtrack(0)


cdef Assignment first_values(vector[Value]& values, int count):
    cdef Assignment assignment = Assignment()
    assignment.values.assign(values.begin(), values.begin() + count)
    return assignment


cdef void guide_equalities(TreeSearch self) noexcept nogil:
    for var in range(self.solver.tested.size()):
        test = self.solver.tested[var]
        if test.var != NONE:
            self.brancher.guide[var] = self.brancher.guide[test.var] == test.value


cdef void note_depth(TreeSearch self) noexcept nogil:
    """Until there is a solution, the dive that got furthest serves as the guide."""
    cdef size_t settled = self.solver.levels.back().events if self.solver.level() else 0
    self.deepest_level = max(self.deepest_level, self.solver.levels.size())
    if not self.best.empty() or settled <= self.longest_dive + self.longest_dive // 128:
        return
    self.longest_dive = settled
    self.deepest.resize(self.solver.tested.size())
    self.solver.work += self.deepest.size()
    for var in range(self.deepest.size()):
        self.deepest[var] = clamp(self.activity.phase[var], self.solver.low(var), self.solver.high(var))
    if self.model.hints.empty():
        self.brancher.guide = self.deepest


cdef void post_model(Encoder encoder, int source_count):
    """Equality tests go first, so that the model's own Booleans serve as the solver's."""
    cdef Row* row
    with nogil:
        for var in range(source_count):
            encoder.post_holes(var)
    for tests in (True, False):
        for index in range(encoder.model.rows.size()):
            row = &encoder.model.rows[index]
            if (row.kind == Kind.EQUAL and row.arity == 1) == tests and not encoder.solver.infeasible:
                post(encoder, row)
            if index % 256 == 0 or row.arity + row.size > 256:
                with nogil:  # lets the main thread print and stop
                    pass
    if not encoder.solver.infeasible:
        post_totals(encoder)


cdef void lean_towards_low_cost(TreeSearch self, vector[Setting]& terms) noexcept nogil:
    for term in terms:
        self.brancher.leaning[term.var] = 2 * (term.value > 0) - 1
        self.activity.phase[term.var] = self.solver.low(term.var) if term.value > 0 else self.solver.high(term.var)
