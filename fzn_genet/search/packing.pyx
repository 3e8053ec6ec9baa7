"""As few bins as possible: first fit, then close the last bin and repair the others by moves and swaps, with a
learned penalty for each bin."""
from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.types cimport NONE, UNBOUNDED, Value
from fzn_genet.model.model cimport Model
from fzn_genet.presolve.packings cimport Packing
from fzn_genet.presolve.plan cimport Plan
from fzn_genet.search.specialist cimport Specialist

cdef int PARTNERS = 200  # items that one item is tried against

cdef struct Bin:
    Value excess  # load less capacity
    double penalty
    int clashes  # pairs of rivals in it

cdef struct Exchange:
    int item, bin, partner  # the partner, if there is one, comes back from that bin
    double change


@final
cdef class PackingSearch(Specialist):
    cdef Packing packing
    cdef vector[Bin] bins
    cdef vector[int] bin_of, troubled
    cdef int open
    cdef double clash_size  # the overload that a pair of rivals counts as

    def __init__(self, Packing packing, Model model, Plan plan, seed):
        super().__init__(model, plan, seed, packing.variables)
        self.packing, self.cycle_length = packing, UNBOUNDED // 4
        self.clash_size = 1 + 0.2 * sum(<list>packing.weights) / packing.weights.size()
        self.bin_of.resize(packing.weights.size(), NONE)
        for capacity in packing.capacities:
            self.bins.push_back(Bin(-capacity, 1, 0))
        self.open = self.bins.size()
        for item in sorted(range(packing.weights.size()), key=(<list>packing.weights).__getitem__, reverse=True):
            self.place(item)

    cdef void describe(self, Value* values) noexcept nogil:
        if self.packing.kinds.empty():
            for item in range(self.bin_of.size()):
                values[self.packing.variables[item]] = self.packing.labels[self.bin_of[item]]
            return
        for var in self.packing.variables:
            values[var] = 0
        for item in range(self.bin_of.size()):
            values[self.packing.count_of(item, self.bin_of[item])] += 1

    cdef Value load(self, const Value* values) noexcept nogil:
        """It goes on from its own packing, since another's may leave bins empty in between."""
        return self.best_estimate

    cdef inline int rivals_at(self, int item, int bin) noexcept nogil:
        cdef int count = 0
        for rival in self.packing.rivals[item].data()[:self.packing.rivals[item].size()]:
            count += self.bin_of[rival] == bin
        return count

    cdef inline bint allows(self, int item, int bin) noexcept nogil:
        if self.packing.kinds.empty():
            return self.model.contains(self.packing.variables[item], self.packing.labels[bin])
        return self.model.high[self.packing.count_of(item, bin)] > 0

    cdef inline double strain(self, int bin, Value weight, int clashes) noexcept nogil:
        """The change of penalty if a bin gains this much."""
        cdef Bin* state = &self.bins[bin]
        return state.penalty * (max(state.excess + weight, 0) - max(state.excess, 0) + self.clash_size * clashes)

    cdef void move(self, int item, int bin) noexcept nogil:
        cdef int old = self.bin_of[item]
        if old != NONE:
            self.bins[old].excess -= self.packing.weights[item]
            self.bins[old].clashes -= self.rivals_at(item, old)
        self.bins[bin].excess += self.packing.weights[item]
        self.bins[bin].clashes += self.rivals_at(item, bin)
        self.bin_of[item] = bin

    cdef void place(self, int item) noexcept nogil:
        """In the first bin that it strains least."""
        cdef int best = NONE
        cdef double least = 0
        for bin in range(self.open):
            strain = self.strain(bin, self.packing.weights[item], self.rivals_at(item, bin))
            if self.allows(item, bin) and (best == NONE or strain < least):
                best, least = bin, strain
        self.spent += self.open
        self.exhausted |= best == NONE
        self.move(item, max(best, 0))

    cdef void step(self) noexcept nogil:
        cdef Exchange best = Exchange(NONE, NONE, NONE, 1e300)
        self.troubled.clear()
        for bin in range(self.open):
            if self.bins[bin].excess > 0 or self.bins[bin].clashes:
                self.troubled.push_back(bin)
        self.spent += (self.open + self.bin_of.size()) // 2
        if self.troubled.empty():
            self.close_last()
            return
        bin = self.troubled[self.random.below(self.troubled.size())]
        for item in range(self.bin_of.size()):
            if self.bin_of[item] == bin:
                self.weigh_exchanges(item, &best)
        if best.change >= 0:
            self.bins[bin].penalty += 1
        if best.change <= 0:
            self.move(best.item, best.bin)
            if best.partner != NONE:
                self.move(best.partner, bin)

    cdef void close_last(self) noexcept nogil:
        cdef int used = 0
        for bin in self.bin_of:
            used = max(used, bin + 1)
        self.reach(used)
        self.open = used - 1
        for item in range(self.bin_of.size()):
            if self.bin_of[item] == self.open:
                self.place(item)

    cdef void weigh_exchanges(self, int item, Exchange* best) noexcept nogil:
        cdef int home = self.bin_of[item], count = self.bin_of.size(), first = self.random.below(count)
        cdef int left = self.rivals_at(item, home), between
        cdef Value weight = self.packing.weights[item]
        for k in range(min(count, PARTNERS)):
            partner = (first + k) % count
            bin, other_weight = self.bin_of[partner], self.packing.weights[partner]
            if bin == home or not self.allows(item, bin):
                continue
            met, between = self.rivals_at(item, bin), 0
            change = self.strain(home, -weight, -left) + self.strain(bin, weight, met)
            if change < best.change:
                best[0] = Exchange(item, bin, NONE, change)
            for rival in self.packing.rivals[item].data()[:self.packing.rivals[item].size()]:
                between += rival == partner
            change = self.strain(home, other_weight - weight, self.rivals_at(partner, home) - between - left)
            change += self.strain(bin, weight - other_weight, met - between - self.rivals_at(partner, bin))
            if change < best.change and (other_weight != weight or change < 0) and self.allows(partner, home):
                best[0] = Exchange(item, bin, partner, change)
        self.spent += min(count, PARTNERS) * (3 + self.packing.rivals[item].size())
