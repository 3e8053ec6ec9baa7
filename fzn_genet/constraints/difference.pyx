"""All precedences `x + gap <= y`, each under a condition, as one graph along which bounds are pushed at once."""
from cython cimport final

from fzn_genet.complete.literals cimport at_least, negated
from fzn_genet.complete.solver cimport Event, Literals, Reason
from fzn_genet.core.types cimport NONE

cdef int CYCLE_CHECK_PERIOD = 128  # pushes


@final
cdef class Differences(Propagator):
    """A tag is a side whose arcs must be relaxed, or the complement of an arc whose condition may have come true."""

    cdef void add(self, Solver solver, Literal condition, Side source, Value gap, Side target) noexcept nogil:
        cdef int number = self.arcs.size()
        self.leaving.resize(max(self.leaving.size(), solver.lower.size()))
        self.arcs.push_back(Arc(gap, condition, source, target, number))
        self.arcs.push_back(Arc(gap, condition, target ^ 1, source ^ 1, number + 1))
        for i in range(number, number + 2):
            if self.leaving[self.arcs[i].source].empty():
                solver.subscribe(self.arcs[i].source, self.number, self.arcs[i].source)
            self.leaving[self.arcs[i].source].push_back(self.arcs[i])
        if not solver.holds(condition):
            solver.subscribe(condition.side, self.number, ~number)

    cdef bint propagate(self, Solver solver) noexcept nogil:
        for i in range(self.arcs.size()):
            if not self.relax(solver, &self.arcs[i]):
                return False
        return True

    cdef bint notify(self, Solver solver, int tag, Value old, Value new) noexcept nogil:
        cdef Arc* arcs
        cdef Value* lower = solver.lower.data()
        if tag < 0:
            return self.relax(solver, &self.arcs[~tag]) and self.relax(solver, &self.arcs[~tag + 1])
        if new < lower[tag]:
            return True  # a later event of this side is waiting
        arcs = self.leaving[tag].data()
        solver.work += self.leaving[tag].size()
        for i in range(self.leaving[tag].size()):
            if new + arcs[i].gap > lower[arcs[i].target] and not self.relax(solver, &arcs[i]):
                return False
        return True

    cdef bint relax(self, Solver solver, const Arc* arc) noexcept nogil:
        cdef Value reach = solver.least(arc.source) + arc.gap
        if reach <= solver.least(arc.target):
            return True
        if solver.holds(arc.condition):
            if not solver.infer(at_least(arc.target, reach), Reason(self.number, arc.number, NONE)):
                return False
            self.pushes += 1
            return self.pushes % CYCLE_CHECK_PERIOD or not self.closes_cycle(solver) or solver.fail()
        if reach > solver.most(arc.target) and not solver.fails(arc.condition):
            return solver.infer(negated(arc.condition), Reason(self.number, ~arc.number, solver.most(arc.target)))
        return True

    cdef bint closes_cycle(self, Solver solver) noexcept nogil:
        """Whether the last push goes back to an earlier bound of its own side; it would go round and round."""
        cdef Event* event = &solver.events.back()
        cdef Side start = event.side
        cdef Arc* arc
        cdef int index
        for _ in range(CYCLE_CHECK_PERIOD):
            if event.reason.cause != self.number or event.reason.detail < 0:
                break
            arc = &self.arcs[event.reason.detail]
            solver.because(arc.condition)
            if arc.source == start:
                return True
            index = solver.latest[arc.source]
            while index != NONE and solver.events[index].old >= event.new - arc.gap:
                index = solver.events[index].previous
            if index == NONE:
                break
            event = &solver.events[index]
        solver.reasons.resize(solver.reasons_used)
        return False

    cdef void explain(self, Solver solver, Reason reason, Literal literal, int at, Literals& out) noexcept nogil:
        cdef Arc* arc = &self.arcs[max(reason.detail, ~reason.detail)]
        if reason.detail >= 0:
            out.push_back(arc.condition)
            out.push_back(at_least(arc.source, literal.bound - arc.gap))
        else:
            out.push_back(at_least(arc.target ^ 1, -reason.value))
            out.push_back(at_least(arc.source, reason.value + 1 - arc.gap))
