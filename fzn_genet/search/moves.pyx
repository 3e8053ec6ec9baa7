"""Finds good moves: prices a variable's domain or its exchanges, completes each value to a move that keeps its
constraint satisfied, and extends a move into a chain that repairs what it broke."""
from cython cimport final
from libc.math cimport INFINITY, log

from fzn_genet.core.bits cimport bit_length
from fzn_genet.core.types cimport NONE, clamp
from fzn_genet.local.blame cimport blame, suggest
from fzn_genet.local.network cimport Constraint

cdef Value WIDE = 64  # values, beyond which breakpoints and nearby values are better than a blind sample


@final
cdef class Moves:
    def __init__(self, Network net):
        self.net, self.batch, self.domains, self.budget, self.chain = net, Batch(net), net.model, 2000, 1
        self.variables.resize(net.values.size(), Variable(NONE, 0, 16, 0, 0, 0, 0, 0, 0))
        self.records.resize(net.neurons.size())
        self.exchanges = Exchanges(net)
        self.partners.resize(self.exchanges.axes.size(), 8)
        self.kinds.resize(1 + self.partners.size(), Record(0.1, 1))
        self.kinds[0].gains = 1
        for constraint in sorted(net.owned, key=strength, reverse=True):
            self.appoint(constraint)

    def appoint(self, Constraint keeper):
        """A constraint over decisions keeps those that have no keeper yet."""
        cdef size_t movable = 0, free = 0
        for var in keeper.scope:
            movable += self.net.is_decision(var) or self.net.model.is_fixed(var)
            free += self.variables[var].keeper == NONE
        if not keeper.variants or 5 * movable < 4 * keeper.scope.size() or 2 * free <= keeper.scope.size():
            return
        self.records[keeper.node].resize(keeper.variants, Record(1, 1))
        for position in range(keeper.scope.size()):
            variable = &self.variables[keeper.scope[position]]
            if variable.keeper == NONE and self.net.is_decision(keeper.scope[position]):
                variable.keeper, variable.position = keeper.node, position

    cdef void begin(self) noexcept nogil:
        self.round += 1
        self.best_price = INFINITY
        self.best.clear()

    cdef void consider_part(self, int part, int count) noexcept nogil:
        cdef int cursor = NONE, repeats = 0
        for _ in range(count):
            wish = blame(self.net, part, &cursor)
            if wish.var != NONE and self.variables[wish.var].priced != self.round:
                self.consider(wish)
            elif repeats == min(3, count // 8 + 1):
                return
            else:
                repeats += 1

    cdef void consider(self, Setting wish) noexcept nogil:
        cdef Variable* variable = &self.variables[wish.var]
        cdef Work before = self.net.work
        variable.priced, variable.input = self.round, 0
        if variable.frozen == self.chain:
            return
        self.kind = self.choose_kind() if self.kinds.size() > 1 else 0
        if self.kind and self.exchanges.begin(wish.var, self.kind - 1):
            self.consider_exchanges(wish.var, self.kind - 1)
        else:
            self.kinds[self.kind].work += 20  # or an axis that has few of the variables would always seem due
            self.kind = 0
            self.consider_values(wish)
        self.kinds[self.kind].work += self.net.work - before + 1

    cdef void consider_exchanges(self, Var var, int axis) noexcept nogil:
        cdef int indices = self.exchanges.axis.count, start = self.net.random.below(indices), count = 0
        cdef Work before = self.net.work
        self.proposals.clear()
        for k in range(min(indices, 8 * self.partners[axis])):
            first = self.proposals.size()
            self.exchanges.propose((start + k) % indices, self.proposals)
            if self.proposals.size() == first or not self.is_allowed(first) or self.is_tabu(self.proposals[first]):
                self.proposals.resize(first)
                continue
            count += 1
            self.starts[count] = self.proposals.size()
            if count == self.partners[axis]:
                break
        if count:
            self.price_proposals(var, count, NONE, NONE)
            affordable = self.budget * count // (self.net.work - before)
            self.partners[axis] = clamp((self.partners[axis] + affordable) // 2, 2, LANES)

    cdef inline bint is_tabu(self, Setting setting) noexcept nogil:
        cdef Variable* variable = &self.variables[setting.var]
        return setting.value == variable.left and self.steps < variable.tabu_until

    cdef void consider_values(self, Setting wish) noexcept nogil:
        cdef Variable* variable = &self.variables[wish.var]
        cdef int keeper = variable.keeper, variant = 0, count = 0
        cdef Work work = self.net.work
        cdef bint holds = True
        if keeper != NONE and self.plain_share and self.net.random.chance(self.plain_share):
            keeper = NONE
        if keeper != NONE:
            variant = self.choose_variant(keeper)
        self.choose_candidates(wish)
        self.proposals.clear()
        for k in range(self.candidates.size()):
            value, first = self.candidates[k], self.proposals.size()
            if self.is_tabu(Setting(wish.var, value)):
                pass
            elif keeper == NONE:
                self.proposals.push_back(Setting(wish.var, value))
            else:
                holds &= (<Constraint>self.net.constraints[keeper]).keep(
                    self.net, variable.position, value, variant, self.proposals
                )
                if not self.is_allowed(first):
                    self.proposals.resize(first)
            if self.proposals.size() > first:
                count += 1
                self.starts[count] = self.proposals.size()
            if count == LANES or count and k + 1 == self.candidates.size():
                self.price_proposals(wish.var, count, keeper if holds else NONE, variant)
                count, holds = 0, True
        work = self.net.work - work + 1
        variable.breadth = max(2, min((variable.breadth + self.budget * self.candidates.size() // work) // 2, 1 << 14))
        if keeper != NONE:
            self.records[keeper][variant].work += work

    cdef void choose_candidates(self, Setting wish) noexcept nogil:
        cdef Var var = wish.var
        cdef Value now = self.net.values[var], low = self.domains.low[var], high = self.domains.high[var], value
        cdef int breadth = self.variables[var].breadth
        self.candidates.clear()
        if high - low <= breadth or self.domains.has_holes(var) and self.domains.count(var) <= breadth + 1:
            value = low - 1
            while value < high:
                value = self.domains.at_least(var, value + 1)
                if value != now:
                    self.candidates.push_back(value)
            self.net.work += self.candidates.size() // 2
            return
        cdef bint is_quantity = high - low > max(WIDE, 4 * breadth) and self.variables[var].keeper == NONE
        for k in range(min(breadth, 24) if is_quantity else breadth):
            if k == 0 and wish.value != now:
                value = self.domains.nearest(var, wish.value)
            elif not is_quantity or k % 4 == 3:
                value = self.domains.sample(var, self.net.random)
            elif k % 4 == 2:
                reach = (<Value>1) << self.net.random.below(bit_length(high - low))
                value = self.domains.nearest(var, now + self.net.random.between(-reach, reach))
            else:
                value = self.domains.nearest(var, suggest(self.net, var))
            if value != now:
                self.candidates.push_back(value)
        self.net.work += 2 * self.candidates.size()

    cdef int choose_kind(self) noexcept nogil:
        """An axis gets a small share of the work, unless its exchanges win far more moves for it than values do."""
        cdef int kind = 1 + self.net.random.below(self.partners.size())
        cdef Record plain = self.kinds[0], own = self.kinds[kind]
        cdef double merit = own.gains * plain.work / (own.work * plain.gains)
        return kind if own.work < plain.work * min(0.01 + 0.1 * merit * merit, 1.0) else 0

    cdef int choose_variant(self, int keeper) noexcept nogil:
        """In proportion to the moves that each has won for its work."""
        cdef Record* records = self.records[keeper].data()
        cdef int chosen = 0, count = self.records[keeper].size()
        cdef double total = 0
        if self.net.random.chance(0.05):
            return self.net.random.below(count)
        for variant in range(count):
            rate = records[variant].gains / records[variant].work
            total += rate * rate
            chosen = variant if self.net.random.chance(rate * rate / total) else chosen
        return chosen

    cdef void credit(self) noexcept nogil:
        """The best move was taken."""
        cdef int keeper = NONE if self.best.empty() else self.variables[self.best[0].var].keeper
        if self.best.empty() or self.best_price == 0:
            return
        reward(self.kinds, self.best_kind)
        if keeper != NONE and not self.best_kind:
            reward(self.records[keeper], self.best_variant)

    cdef bint is_allowed(self, size_t first) noexcept nogil:
        self.net.work += 2 * (self.proposals.size() - first)
        for i in range(first, self.proposals.size()):
            var, value = self.proposals[i].var, self.proposals[i].value
            if value != self.net.values[var] and not (
                self.net.is_decision(var) and self.domains.contains(var, value)
                and self.variables[var].frozen != self.chain
            ):
                return False
        return True

    cdef void price_proposals(self, Var var, int count, int keeper, int variant) noexcept nogil:
        cdef double* prices = self.batch.prices
        cdef double price, lowest = INFINITY
        cdef int chosen = NONE, ties = 0
        cdef Mark mark
        if count == 1:
            mark, price = self.net.mark(), self.net.score()
            self.net.apply(self.proposals.data(), self.proposals.size(), keeper)
            prices[0] = self.net.score() - price
            self.net.undo(mark)
        else:
            for lane in range(count):
                for i in range(self.starts[lane], self.starts[lane + 1]):
                    self.batch.put(lane, self.proposals[i].var, self.proposals[i].value)
            self.batch.price(count, keeper)
        for lane in range(count):
            price = prices[lane]
            self.variables[var].input += price
            if self.temperature and price - 8 * self.temperature < lowest:
                price += self.temperature * log(-log(self.net.random.uniform()))
            if price < lowest - 1e-9:
                lowest, chosen, ties = price, lane, 1
            elif price <= lowest + 1e-9:
                ties += 1
                chosen = lane if self.net.random.below(ties) == 0 else chosen
        if lowest < self.best_price - 1e-9 or lowest <= self.best_price + 1e-9 and (
            self.variables[var].moved < self.variables[self.best[0].var].moved
        ):
            self.best_price, self.best_keeper, self.best_variant = lowest, keeper, variant
            self.best_kind = self.kind
            self.best.assign(
                self.proposals.begin() + self.starts[chosen], self.proposals.begin() + self.starts[chosen + 1]
            )
        self.proposals.clear()

    cdef void apply_best(self) noexcept nogil:
        """Leaves the old values in `taken`."""
        for setting in self.best:
            self.taken.push_back(Setting(setting.var, self.net.values[setting.var]))
        self.net.apply(self.best.data(), self.best.size(), self.best_keeper)

    cdef bint extend(self, Mark start, double threshold, int depth) noexcept nogil:
        """Repairs what the moves since a mark have made worse, moving no variable twice, until the score falls below
        the threshold. Takes them all back if it does not."""
        cdef double temperature = self.temperature
        cdef size_t frozen = 0
        cdef int part
        self.temperature = 0
        while depth and self.net.score() >= threshold:
            while frozen < self.taken.size():
                self.variables[self.taken[frozen].var].frozen = self.chain
                frozen += 1
            self.begin()
            part = self.worsened_part(start)
            if part != NONE:
                self.consider_part(part, 4)
            if self.best.empty():
                break
            self.apply_best()
            depth -= 1
        self.temperature = temperature
        self.chain += 1
        if self.net.score() < threshold:
            return True
        self.net.undo(start)
        self.taken.clear()
        return False

    cdef int worsened_part(self, Mark start) noexcept nogil:
        """Drawn in proportion to the added penalty."""
        cdef int chosen = NONE
        cdef double total = 0
        self.net.work += (self.net.charges.size() - start.charges) // 2
        for i in range(start.charges, self.net.charges.size()):
            charge = self.net.charges[i]
            part = self.net.parts[charge.part]
            if (
                part.violation > charge.old
                and part.weight
                and (charge.old == 0 or self.net.part_info[charge.part].slot != NONE)
            ):
                total += part.weight * (part.violation - charge.old)
                chosen = (
                    charge.part
                    if self.net.random.chance(part.weight * (part.violation - charge.old) / total)
                    else chosen
                )
        return chosen


cdef void reward(vector[Record]& records, int variant) noexcept nogil:
    records[variant].gains += 1
    for other in range(records.size() if records[variant].gains > 200 else 0):
        records[other] = Record(records[other].gains / 2 + 0.1, records[other].work / 2)


def strength(Constraint constraint):
    """Circuits come first, then permutations, then loads; and within each the larger."""
    return constraint.variants, constraint.scope.size()
