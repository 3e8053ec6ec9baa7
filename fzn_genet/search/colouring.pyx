"""As few colours as possible: colour greedily, then give up the last colour and repair by tabu search.

It takes turns between two repairs that suit different graphs: TabuCol keeps every item coloured and removes clashes,
and PartialCol allows no clash and colours the items that are left.
"""
from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.types cimport NONE, UNBOUNDED, Value, Work
from fzn_genet.model.model cimport Model
from fzn_genet.presolve.packings cimport Packing
from fzn_genet.presolve.plan cimport Plan
from fzn_genet.search.specialist cimport Specialist

cdef int BARRED = 1 << 20  # counts as so many rivals for a colour outside an item's domain
cdef Work FIRST_TURN = 5000  # steps


@final
cdef class ColourSearch(Specialist):
    cdef Packing packing
    cdef int count, width, open
    cdef vector[int] colours, met  # `met` counts an item's rivals of each colour
    cdef vector[Work] tabu
    cdef vector[int] troubled, slots  # the items that clash or have no colour
    cdef bint partial
    cdef Work turn, turn_ends

    def __init__(self, Packing packing, Model model, Plan plan, seed):
        super().__init__(model, plan, seed, packing.variables)
        self.packing, self.count, self.cycle_length = packing, packing.variables.size(), UNBOUNDED // 4
        self.width = self.open = packing.labels.size()
        self.colours.resize(self.count, NONE)
        self.slots.resize(self.count, NONE)
        self.tabu.resize(self.count * self.width)
        for var in packing.variables:
            for label in packing.labels:
                self.met.push_back(0 if model.contains(var, label) else BARRED)
        for _, item in sorted([(packing.rivals[item].size(), item) for item in range(self.count)], reverse=True):
            self.colour_greedily(item)

    cdef void describe(self, Value* values) noexcept nogil:
        for item in range(self.count):
            values[self.packing.variables[item]] = self.packing.labels[max(self.colours[item], 0)]

    cdef Value load(self, const Value* values) noexcept nogil:
        return self.best_estimate

    cdef void colour_greedily(self, int item) noexcept nogil:
        cdef int* met = &self.met[item * self.width]
        cdef int best = 0
        for colour in range(self.open):
            best = colour if met[colour] < met[best] else best
        self.paint(item, best)

    cdef void paint(self, int item, int colour) noexcept nogil:
        cdef int old = self.colours[item]
        self.colours[item] = colour
        for rival in self.packing.rivals[item].data()[:self.packing.rivals[item].size()]:
            if old != NONE:
                self.met[rival * self.width + old] -= 1
            if colour != NONE:
                self.met[rival * self.width + colour] += 1
            if self.colours[rival] == old or self.colours[rival] == colour:
                self.review(rival)
        self.review(item)
        self.spent += 4 + self.packing.rivals[item].size() // 2

    cdef inline void review(self, int item) noexcept nogil:
        cdef bint troubled = self.colours[item] == NONE or self.met[item * self.width + self.colours[item]] > 0
        if troubled and self.slots[item] == NONE:
            self.slots[item] = self.troubled.size()
            self.troubled.push_back(item)
        elif not troubled and self.slots[item] != NONE:
            self.slots[self.troubled.back()], self.troubled[self.slots[item]] = self.slots[item], self.troubled.back()
            self.troubled.pop_back()
            self.slots[item] = NONE

    cdef void step(self) noexcept nogil:
        if self.troubled.empty():
            self.close_last()
        elif self.steps >= self.turn_ends:
            self.turn, self.partial = self.turn + self.turn // 2, not self.partial
            self.begin_turn()
        else:
            self.repair()

    cdef void close_last(self) noexcept nogil:
        self.open = 0
        for colour in self.colours:
            self.open = max(self.open, colour)
        self.reach(self.open + 1)
        self.exhausted |= self.open == 0
        for item in range(self.count):
            if self.colours[item] == self.open:
                self.paint(item, NONE)
        self.turn = FIRST_TURN
        self.begin_turn()

    cdef void begin_turn(self) noexcept nogil:
        self.turn_ends = self.steps + self.turn
        for item in range(self.count):
            if self.slots[item] != NONE and self.partial:
                self.paint(item, NONE)
            elif self.colours[item] == NONE:
                self.colour_greedily(item)

    cdef void repair(self) noexcept nogil:
        cdef int best = BARRED // 2, item = NONE, colour = NONE, ties = 0, now
        cdef Work until = self.steps + 1 + self.random.below(10) + 6 * self.troubled.size() // 10
        for candidate in self.troubled:
            met, tabu = &self.met[candidate * self.width], &self.tabu[candidate * self.width]
            now = 0 if self.partial else met[self.colours[candidate]]
            for other in range(self.open):
                if met[other] - now <= best and tabu[other] <= self.steps and other != self.colours[candidate]:
                    ties = ties + 1 if met[other] - now == best else 1
                    if self.random.below(ties) == 0:
                        best, item, colour = met[other] - now, candidate, other
        self.spent += self.troubled.size() * (2 + self.open // 4)
        if item == NONE:
            return
        if not self.partial:
            self.tabu[item * self.width + self.colours[item]] = until
        for rival in self.packing.rivals[item].data()[:self.packing.rivals[item].size() if self.partial else 0]:
            if self.colours[rival] == colour:
                self.tabu[rival * self.width + colour] = until + (self.random.below(100) if self.steps % 64 == 0 else 0)
                self.paint(rival, NONE)
        self.paint(item, colour)
