"""The convergence cycle of GENET and EGENET, under the variable orderings of Tam and Stuckey.

A cycle updates each variable that is blamed for a violation, in order. One that changes nothing is a local minimum.
"""
from cython cimport final
from libcpp.algorithm cimport sort
from libcpp.pair cimport pair
from libcpp.queue cimport priority_queue
from libcpp.vector cimport vector

from fzn_genet.core.types cimport NONE, Var
from fzn_genet.local.blame cimport blame
from fzn_genet.model.model cimport Model, Setting
from fzn_genet.model.occurrences cimport Occurrences
from fzn_genet.presolve.plan cimport Plan
from fzn_genet.search.consistency cimport LazyConsistency
from fzn_genet.search.repair cimport Repair

cdef enum Ordering:
    AUTO
    RANDOM
    FIXED  # one random order throughout
    MWO  # minimal width
    MDPO  # most constraints first
    MEIO  # largest expected input first
    MIO  # largest input first
    FFP  # fewest values first
    SFP  # most values first

ORDERINGS = ("auto", "random", "fixed", "mwo", "mdpo", "meio", "mio", "ffp", "sfp")

cdef int LONGEST_CYCLE = 256  # violated parts


@final
cdef class OrderedRepair(Repair):
    cdef Ordering ordering
    cdef LazyConsistency consistency
    cdef vector[double] ranks  # lower goes first
    cdef vector[Setting] wishes
    cdef vector[int] wish_of
    cdef vector[pair[double, int]] cycle

    def __init__(self, Plan plan, seed, str ordering, bint lcc, bint graded=True, bint enumerates=False):
        super().__init__(plan, seed, graded, enumerates)
        self.ordering = ORDERINGS.index(ordering)
        if self.ordering == AUTO and self.is_at_home():
            self.ordering = RANDOM
        if self.ordering == AUTO and not lcc:
            return
        self.wish_of.resize(self.net.values.size(), NONE)
        self.ranks.resize(self.net.values.size())
        occurrences = Occurrences(self.net.model)
        for var in self.wiring.decisions:
            self.ranks[var] = self.random.uniform() - (occurrences.count(var) if self.ordering == MDPO else 0)
        if self.ordering == MWO:
            rank_by_width(self.net.model, occurrences, self.wiring.decisions, self.ranks)
        if lcc:
            self.consistency = LazyConsistency(self.net)
            self.moves.domains = self.consistency.live

    cdef bint improve(self, int violated, bint pressing) noexcept nogil:
        cdef bint improved = False
        if self.ordering == AUTO and self.consistency is None:
            return Repair.improve(self, violated, pressing)
        self.nominate(violated)
        for entry in self.cycle:
            if self.consistency is not None and not self.revise(self.wishes[entry.second].var):
                return True
            if self.ordering != AUTO and self.net.violated.size() + self.net.missed_goals.size():
                self.moves.begin()
                self.moves.consider(self.wishes[entry.second])
                improved |= self.take_if_better()
        if self.ordering == AUTO:
            self.sample.clear()
            return Repair.improve(self, violated, pressing)
        if pressing and not improved:
            self.moves.begin()
            self.consider_cost(2 * self.style.candidates)
            return self.take_if_better()
        return improved

    cdef void nominate(self, int violated) noexcept nogil:
        cdef int cursor
        self.wishes.clear()
        self.cycle.clear()
        first = self.random.below(violated)
        for k in range(min(violated, self.style.parts if self.ordering == AUTO else LONGEST_CYCLE)):
            part, cursor = self.violated_part((first + k) % violated), NONE
            self.sample.push_back(part)
            for _ in range(self.style.candidates):
                wish = blame(self.net, part, &cursor)
                if wish.var != NONE and self.wish_of[wish.var] == NONE:
                    self.wish_of[wish.var] = self.wishes.size()
                    self.cycle.push_back(pair[double, int](self.rank(wish.var), self.wishes.size()))
                    self.wishes.push_back(wish)
                if wish.var != NONE and self.ordering == MIO:
                    self.cycle[self.wish_of[wish.var]].first -= (
                        self.net.parts[part].weight * self.net.parts[part].violation
                    )
        for wish in self.wishes:
            self.wish_of[wish.var] = NONE
        sort(self.cycle.begin(), self.cycle.end())
        self.net.work += 8 * self.cycle.size()

    cdef double rank(self, Var var) noexcept nogil:
        cdef double tie = 1e-3 * self.random.uniform()
        if self.ordering == MEIO:
            return tie - self.moves.variables[var].input
        if self.ordering == FFP or self.ordering == SFP:
            return tie + self.moves.domains.count(var) * (1 if self.ordering == FFP else -1)
        return self.ranks[var] if FIXED <= self.ordering <= MDPO else tie

    cdef bint revise(self, Var var) noexcept nogil:
        """False if a neighbour lost its value and had to move, or had none left."""
        cdef Var other = self.consistency.revise(var)
        if other == NONE:
            return True
        if self.consistency.live.infeasible:
            self.exhausted = self.refuted = True
        else:
            self.settings.assign(1, Setting(other, self.consistency.live.sample(other, self.random)))
            self.jump(self.settings)
        return False


cdef void rank_by_width(
    Model model, Occurrences occurrences, vector[Var]& decisions, vector[double]& ranks
) noexcept nogil:
    """Keeps taking out the variable with the fewest constraints to those that remain; the last goes first."""
    cdef priority_queue[pair[int, Var]] queue
    cdef vector[int] degree, remaining
    cdef vector[char] removed
    cdef double rank = 0
    degree.resize(model.low.size())
    removed.resize(model.low.size(), True)
    for index in range(model.rows.size()):
        remaining.push_back(model.rows[index].arity)
    for var in decisions:
        degree[var], removed[var] = occurrences.count(var), False
        queue.push(pair[int, Var](-degree[var], var))
    while not queue.empty():
        var = queue.top().second
        queue.pop()
        if removed[var]:
            continue
        removed[var], ranks[var] = True, rank
        rank -= 1
        for index in occurrences.of(var)[:occurrences.count(var)]:
            remaining[index] -= 1
            for other in model.scope(&model.rows[index])[:model.rows[index].arity if remaining[index] == 1 else 0]:
                if not removed[other]:
                    degree[other] -= 1
                    queue.push(pair[int, Var](-degree[other], other))
