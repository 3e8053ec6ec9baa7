"""Opens both machines to Python, so that tests can check every price and every explanation."""
from fzn_genet.complete.literals cimport Literal, at_least, at_most, plus
from fzn_genet.complete.solver cimport DECIDED, Literals
from fzn_genet.core.types cimport NONE, UNBOUNDED
from fzn_genet.local.network cimport Move
from fzn_genet.model.model cimport Setting
from fzn_genet.search.local_search cimport LocalSearch
from fzn_genet.search.tree_search cimport TreeSearch


cdef Move as_move(settings):
    cdef Move move
    for var, value in settings:
        move.push_back(Setting(var, value))
    return move


cdef class NetworkInspector(LocalSearch):
    """A move is a list of (variable, value) pairs."""

    def domains(self):
        return {var: self.net.model.domain(var) for var in self.wiring.decisions}

    def state(self):
        return [(var, self.net.values[var]) for var in self.wiring.decisions]

    def violations(self):
        return [self.net.parts[part].violation for part in range(self.net.first_goal)]

    def solution(self):
        return self.wiring.read_solution()

    def shuffle_weights(self):
        for part in range(self.net.parts.size()):
            self.net.set_weight(part, self.net.parts[part].weight * (0.5 + self.random.uniform()))

    def prices(self, moves):
        for lane, move in enumerate(moves):
            for var, value in move:
                self.moves.batch.put(lane, var, value)
        self.moves.batch.price(len(moves), NONE)
        return [self.moves.batch.prices[lane] for lane in range(len(moves))]

    def score(self, settings):
        cdef Move move = as_move(settings)
        mark = self.net.mark()
        self.net.apply(move.data(), move.size())
        score = self.net.score()
        self.net.undo(mark)
        return score

    def make(self, settings):
        self.settings = as_move(settings)
        self.jump(self.settings)

    def exchange(self, int var, int axis, int partner):
        self.settings.clear()
        if axis < self.moves.exchanges.axes.size() and self.moves.exchanges.begin(var, axis):
            self.moves.exchanges.propose(partner % self.moves.exchanges.axis.count, self.settings)
        self.jump(self.settings)

    def wander(self, int count):
        """Makes the search's own moves, which include those of the keepers."""
        self.perturb(count)


cdef tuple as_tuple(Literal literal):
    return literal.side, literal.bound


cdef class SolverInspector(TreeSearch):
    """A literal is a pair of a side and a bound."""

    def explore(self, int most, bint relaxes=False):
        """Searches depth first without learning. Returns the solutions, with the solver's own variables, and each
        inference on the way as premises and a conclusion, or None for a conflict; or nothing past `most` nodes."""
        solutions, inferences = [], set()
        if relaxes and self.restart():
            self.relax()
        if self.restart() and self.propagate() and not self.descend(solutions, inferences, most):
            return None
        return solutions, inferences

    def relaxed_bound(self):
        """On the cost, at the root; None if there is no solution."""
        if not self.restart():
            return None
        self.relax()
        return self.solver.low(self.model.cost) if self.propagate() else None

    cdef bint propagate(self):
        return self.solver.propagate() and (self.rounding is None or self.rounding.relaxation.propagate(UNBOUNDED))

    cdef bint descend(self, list solutions, set inferences, int most):
        cdef int level = self.solver.level()
        cdef bint consistent
        self.decisions += 1
        unfixed = [var for var in range(self.solver.tested.size()) if not self.solver.is_fixed(var)]
        if not unfixed:
            solutions.append([self.solver.low(var) for var in range(self.solver.tested.size())])
            return True
        chosen = unfixed[self.random.below(len(unfixed))]
        split = self.random.between(self.solver.low(chosen), self.solver.high(chosen) - 1)
        for upper in range(2):
            self.solver.decide(at_least(plus(chosen), split + 1) if upper else at_most(plus(chosen), split))
            consistent = self.propagate()
            if not consistent:
                inferences.add((self.checked(self.solver.conflict, self.solver.events.size()), None))
            self.explain_level(inferences)
            if self.decisions > most or consistent and not self.descend(solutions, inferences, most):
                return False
            self.solver.backtrack(level)
        return True

    cdef explain_level(self, set inferences):
        cdef Literals premises
        for index in range(self.solver.levels.back().events, self.solver.events.size()):
            event = self.solver.events[index]
            for bound in {event.old + 1, event.new} if event.reason.cause != DECIDED else ():
                premises.clear()
                self.solver.explain(event.reason, Literal(bound, event.side), index, premises)
                inferences.add((self.checked(premises, index), (event.side, bound)))

    cdef tuple checked(self, Literals& premises, int at):
        for premise in premises:
            if self.solver.least_at(premise.side, at) < premise.bound:
                raise AssertionError(f"the premise {as_tuple(premise)} did not hold yet")
        return tuple([as_tuple(premise) for premise in premises])
