"""Items into bins at least cost: annealed moves and swaps, with a learned penalty on each bin's overload.

Lagrangian prices for the capacities rank each item's options, and moves mostly go to the best few.
"""
from cython cimport final
from libc.math cimport fabs
from libcpp.algorithm cimport sort
from libcpp.pair cimport pair
from libcpp.vector cimport vector

from fzn_genet.core.types cimport NONE, Value, Var
from fzn_genet.model.model cimport Model
from fzn_genet.presolve.packings cimport Bins, Option
from fzn_genet.presolve.plan cimport Origin, Plan
from fzn_genet.search.specialist cimport Specialist

cdef int PRICING_ROUNDS = 300
cdef int MOVES_PER_STEP = 200

cdef struct Bin:
    Value excess  # load less capacity
    double penalty, price


@final
cdef class AssignmentSearch(Specialist):
    cdef vector[Var] items
    cdef vector[vector[Option]] options  # best first; the last bin stands for none
    cdef vector[vector[pair[int, int]]] suitors  # for each bin, items and their options for it
    cdef vector[vector[Origin]] booleans  # that stand for an item in the model, if it is not a variable itself
    cdef vector[Bin] bins
    cdef vector[int] chosen
    cdef Value total
    cdef int overloaded, source_count
    cdef double unit_penalty

    def __init__(self, Bins problem, Model model, Plan plan, seed):
        self.items, self.options, self.source_count = problem.items, problem.options, len(model)
        self.booleans.resize(self.items.size())
        number = {var: item for item, var in enumerate(self.items)}
        variables = [var for var in self.items if var < self.source_count]
        for origin in plan.origins:
            if origin.var in number:
                self.booleans[number[origin.var]].push_back(origin)
                variables.append(origin.source)
        super().__init__(model, plan, seed, variables)
        for capacity in problem.capacities:
            self.bins.push_back(Bin(-capacity, 0, 0))
        self.bins.push_back(Bin(0, 0, 0))
        with nogil:
            self.rank_options(self.find_prices())
            self.chosen.resize(self.items.size())
            for item in range(self.items.size()):
                self.enter(self.options[item][0], 1)

    cdef double find_prices(self) noexcept nogil:
        """Subgradient steps. Returns the mean usage."""
        cdef vector[double] excess
        cdef double spread = 0, usage = 1e-9, count = 0
        for item in range(self.items.size()):
            for k in range(self.options[item].size()):
                option = &self.options[item][k]
                option.bin = self.bins.size() - 1 if option.bin == NONE else option.bin
                spread, usage, count = (
                    spread + fabs(option.cost - self.options[item][0].cost),
                    usage + option.usage,
                    count + 1,
                )
        self.unit_penalty = max(spread, count) / usage
        rounds = max(10, min(PRICING_ROUNDS, <int>(2e7 / count)))
        for done in range(rounds):
            excess.clear()
            for bin in self.bins:
                excess.push_back(bin.excess)
            for item in range(self.items.size()):
                best = &self.options[item][0]
                for k in range(1, self.options[item].size()):
                    best = &self.options[item][k] if self.priced(&self.options[item][k]) < self.priced(best) else best
                excess[best.bin] += best.usage
            for index in range(self.bins.size() - 1):
                pull = max(-1.0, min(excess[index] / (1 - self.bins[index].excess), 1.0))
                self.bins[index].price = max(
                    0.0, self.bins[index].price + pull * self.unit_penalty * 0.3 * (1 - done / <double>rounds) ** 3
                )
        return usage / count

    cdef inline double priced(self, const Option* option) noexcept nogil:
        return option.cost + self.bins[option.bin].price * option.usage

    cdef void rank_options(self, double usage) noexcept nogil:
        cdef vector[pair[double, int]] ranked
        cdef vector[Option] sorted_options
        cdef double regret = 0
        self.suitors.resize(self.bins.size())
        for item in range(self.items.size()):
            ranked.clear()
            sorted_options.clear()
            for k in range(self.options[item].size()):
                ranked.push_back(pair[double, int](self.priced(&self.options[item][k]), k))
            sort(ranked.begin(), ranked.end())
            for k in range(ranked.size()):
                sorted_options.push_back(self.options[item][ranked[k].second])
                if k < 5:
                    self.suitors[sorted_options.back().bin].push_back(pair[int, int](item, k))
            self.options[item] = sorted_options
            regret += (ranked[1].first - ranked[0].first) / self.items.size()
        self.hottest = max(regret, 1.0)
        self.coldest = self.hottest / 8
        for index in range(self.bins.size()):
            self.bins[index].penalty = self.bins[index].price + self.hottest / usage
        self.unit_penalty = 0.01 * self.hottest / usage

    cdef inline double enter(self, Option option, Value sign) noexcept nogil:
        """Returns the change of cost and penalty."""
        cdef Bin* bin = &self.bins[option.bin]
        cdef Value before = max(bin.excess, 0)
        bin.excess += sign * option.usage
        self.overloaded += (bin.excess > 0) - (before > 0)
        self.total += sign * option.cost
        return sign * option.cost + bin.penalty * (max(bin.excess, 0) - before)

    cdef inline double move(self, int item, int option) noexcept nogil:
        change = self.enter(self.options[item][self.chosen[item]], -1) + self.enter(self.options[item][option], 1)
        self.chosen[item] = option
        return change

    cdef void step(self) noexcept nogil:
        cdef double tolerance = 0
        for k in range(MOVES_PER_STEP):
            tolerance = self.tolerance() if k % 4 == 0 else tolerance
            self.try_move(tolerance)
        self.spent += 8 * MOVES_PER_STEP
        for index in range(self.bins.size()):
            bin = &self.bins[index]
            if bin.excess > 0:
                bin.penalty *= 1.004
            else:
                bin.penalty = max(bin.penalty * (1 - 0.004 / self.bins.size()), self.unit_penalty)

    cdef void try_move(self, double tolerance) noexcept nogil:
        """One item moves; and if that is not good enough, another follows it into the room that it left."""
        cdef int item = self.random.below(self.items.size()), old = self.chosen[item], follower = NONE, follower_old = 0
        cdef int count = self.options[item].size()
        cdef int option = self.random.below(count if self.random.below(16) == 0 else min(count, 4))
        cdef int left = self.options[item][old].bin
        cdef double change = self.move(item, option)
        if change > tolerance and not self.suitors[left].empty():
            for _ in range(8):
                suitor = self.suitors[left][self.random.below(self.suitors[left].size())]
                if self.options[suitor.first][self.chosen[suitor.first]].bin == self.options[item][option].bin:
                    break
            follower, follower_old = suitor.first, self.chosen[suitor.first]
            change += self.move(follower, suitor.second)
        if change > tolerance or self.is_grounded and (self.overloaded or not self.accepts(self.total, tolerance)):
            if follower != NONE:
                self.move(follower, follower_old)
            self.move(item, old)
        elif not self.overloaded and not self.is_grounded:
            self.reach(self.total)

    cdef void describe(self, Value* values) noexcept nogil:
        for item in range(self.items.size()):
            label = self.options[item][self.chosen[item]].label
            if self.items[item] < self.source_count:
                values[self.items[item]] = label
            for origin in self.booleans[item].data()[:self.booleans[item].size()]:
                values[origin.source] = label if origin.value == NONE else label == origin.value

    cdef Value load(self, const Value* values) noexcept nogil:
        for item in range(self.items.size()):
            label = values[self.items[item]] if self.items[item] < self.source_count else 0
            for origin in self.booleans[item].data()[:self.booleans[item].size()]:
                label = (
                    values[origin.source] if origin.value == NONE else origin.value if values[origin.source] else label
                )
            for option in range(self.options[item].size()):
                if self.options[item][option].label == label:
                    self.move(item, option)
        return self.total
