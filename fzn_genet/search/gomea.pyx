"""Gene-pool optimal mixing: each individual takes from random donors, one linkage set at a time, what does not hurt.

A mix is a move on the network, and so a partial evaluation. Populations of doubling size take turns, the larger less
often, and EGENET polishes every individual that is born or mixed.
"""
from cython cimport final
from libc.math cimport INFINITY
from libcpp.vector cimport vector

from fzn_genet.core.types cimport NONE, Value, Var, Work
from fzn_genet.local.network cimport Constraint, Mark
from fzn_genet.model.model cimport Setting
from fzn_genet.presolve.plan cimport Plan
from fzn_genet.search.linkage cimport Genes, Linkage, Masks
from fzn_genet.search.repair cimport Repair

cdef int SMALLEST = 4  # individuals
cdef int TURNS = 4  # generations of a population for each of the next larger
cdef Work MOST_GENES = 30_000_000  # in one population
cdef Work PATIENCE = 40  # work without a gain, for each edge of the network, before polishing ends
cdef double EPSILON = 1e-9

cdef enum Phase:
    CHOOSING
    MIXING
    FORCING  # with the best individual as the donor, until something is gained
    POLISHING

cdef struct Fitness:
    double violation
    Value cost

cdef struct Population:
    vector[Genes] members
    vector[Fitness] fitnesses
    size_t size
    Work generations
    bint is_over


@final
cdef class Gomea(Repair):
    cdef Linkage linkage
    cdef bint polishes, has_gained
    cdef vector[Population] populations
    cdef vector[Genes] donors  # the population as it was when this generation began
    cdef Masks masks
    cdef vector[int] order
    cdef Phase phase
    cdef size_t population, member, mask
    cdef Genes elite, peak  # the best individual of all, and the best state that this one has been in
    cdef Fitness elite_fitness, peak_fitness
    cdef vector[int] place_of, strayed  # the places at which the network may differ from the peak
    cdef Work evaluations, give_up_at
    cdef double polishing_pressure

    def __init__(self, Plan plan, seed, str linkage, bint polishes=True, bint enumerates=False):
        super().__init__(plan, seed, enumerates=enumerates)
        self.linkage, self.polishes = Linkage(linkage, plan, self.wiring.decisions, self.random), polishes
        self.place_of.resize(self.net.values.size())
        for place in range(self.wiring.decisions.size()):
            self.place_of[self.wiring.decisions[place]] = place
            self.peak.push_back(self.net.values[self.wiring.decisions[place]])
        self.elite_fitness, self.polishing_pressure = Fitness(INFINITY, 0), self.net.pressure
        self.add_population()

    def statistics(self):
        return super().statistics() | {"mixes": self.evaluations, "populations": self.populations.size()}

    cdef void commit(self, int tenure) noexcept nogil:
        if not self.place_of.empty():
            for setting in self.moves.taken:
                self.strayed.push_back(self.place_of[setting.var])
        Repair.commit(self, tenure)

    cdef void restart(self) noexcept nogil:
        """EGENET changes its style, but stays with its individual."""
        self.restarts += 1
        self.draw_style()

    cdef void step(self) noexcept nogil:
        if self.phase == CHOOSING:
            self.take_next()
        elif self.phase == POLISHING:
            Repair.step(self)
            if self.note_peak():
                self.give_up_at = self.net.work + self.patience()
            elif self.net.work > self.give_up_at:
                self.put_back()
        elif self.mask < self.order.size():
            self.mask += 1
            self.mix(self.masks[self.order[self.mask - 1]])
        elif self.phase == MIXING and not self.has_gained:
            self.phase, self.mask = FORCING, 0
        else:
            self.polish()

    cdef inline Work patience(self) noexcept nogil:
        return (2000 + PATIENCE * self.net.edges.size()) * (1 + self.population)

    cdef Fitness fitness(self) noexcept nogil:
        cdef double violation = 0
        self.net.work += self.net.violated.size()
        for part in self.net.violated:
            violation += self.net.parts[part].violation / self.net.part_info[part].scale
        return Fitness(violation, self.net.cost())

    cdef bint note_peak(self, bint always=False) noexcept nogil:
        """Returns whether the present state is better than the peak."""
        if not always and self.net.violated.size() > 50 + 2 * self.peak_fitness.violation:
            return False
        if not always and self.net.violated.size() > 50 and self.random.below(self.net.violated.size()) > 50:
            return False  # adding up many violations at every step would cost more than the step
        cdef Fitness now = self.fitness()
        cdef bint gained = is_better(now, self.peak_fitness)
        if gained or always:
            for place in self.strayed:
                self.peak[place] = self.net.values[self.wiring.decisions[place]]
            self.strayed.clear()
            self.peak_fitness = now
        return gained

    cdef void add_population(self) noexcept nogil:
        cdef size_t size = SMALLEST << min(self.populations.size(), <size_t>20)
        self.population, self.member = self.populations.size(), 0
        self.populations.resize(self.population + 1)
        self.populations[self.population].size = max(SMALLEST, min(size, MOST_GENES // (self.peak.size() + 1)))

    cdef void take_next(self) noexcept nogil:
        if self.member == self.populations[self.population].size:
            self.end_generation()
        cdef Population* population = &self.populations[self.population]
        if self.member == population.members.size():
            if self.population or self.member:
                self.scatter()
            self.note_peak(True)
            self.polish()
            return
        if self.member == 0:
            self.donors = population.members
            self.linkage.learn(self.donors, self.masks)
            self.net.work, self.linkage.work = self.net.work + self.linkage.work, 0
            self.order.clear()
            for mask in range(self.masks.size()):
                self.order.push_back(mask)
        self.become(population.members[self.member])
        self.random.shuffle(self.order.data(), self.order.size())
        self.net.pressure, self.has_gained = 1e-3 / self.cost_step, False
        self.phase, self.mask = MIXING, 0

    cdef void scatter(self) noexcept nogil:
        self.settings.clear()
        for var in self.wiring.decisions:
            self.settings.push_back(Setting(var, self.net.model.sample(var, self.random)))
        self.jump(self.settings)
        self.arrange()

    cdef void become(self, Genes& genes) noexcept nogil:
        self.settings.clear()
        for place in range(genes.size()):
            self.settings.push_back(Setting(self.wiring.decisions[place], genes[place]))
        self.jump(self.settings)
        self.note_peak(True)

    cdef void mix(self, vector[int]& mask) noexcept nogil:
        cdef Value* donor = self.donors[self.random.below(self.donors.size())].data()
        cdef Mark start = self.net.mark()
        if self.phase == FORCING:
            donor = self.elite.data()
        self.net.work += mask.size() // 2
        for place in mask:
            if donor[place] != self.net.values[self.wiring.decisions[place]]:
                self.copy_gene(self.wiring.decisions[place], donor[place])
        if self.moves.taken.empty():
            return
        self.evaluations += 1
        score = self.net.score()
        if score > (-EPSILON if self.phase == FORCING else EPSILON):
            self.net.undo(start)
            self.moves.taken.clear()
            return
        self.commit(0)
        self.has_gained |= score < -EPSILON
        if self.phase == FORCING:
            self.polish()

    cdef void copy_gene(self, Var var, Value value) noexcept nogil:
        """A variable that a permutation or the like keeps takes along the changes that keep that valid."""
        variable = self.moves.variables[var]
        self.moves.proposals.clear()
        if variable.keeper == NONE:
            self.moves.proposals.push_back(Setting(var, value))
        else:
            (<Constraint>self.net.constraints[variable.keeper]).keep(
                self.net, variable.position, value, 0, self.moves.proposals
            )
        if self.moves.is_allowed(0):
            self.moves.best, self.moves.best_keeper = self.moves.proposals, NONE
            self.moves.apply_best()

    cdef void polish(self) noexcept nogil:
        self.note_peak(True)
        self.phase, self.give_up_at, self.net.pressure = POLISHING, self.net.work + self.patience(), (
            self.polishing_pressure
        )
        if not self.polishes:
            self.put_back()

    cdef void put_back(self) noexcept nogil:
        cdef Population* population = &self.populations[self.population]
        self.fade_weights(0, 0)
        if self.member == population.members.size():
            population.members.resize(self.member + 1)
            population.fitnesses.resize(self.member + 1)
        population.members[self.member], population.fitnesses[self.member] = self.peak, self.peak_fitness
        if is_better(self.peak_fitness, self.elite_fitness):
            self.elite, self.elite_fitness = self.peak, self.peak_fitness
        self.net.work += self.peak.size()
        self.member, self.phase, self.polishing_pressure = self.member + 1, CHOOSING, self.net.pressure

    cdef void end_generation(self) noexcept nogil:
        """A population ends when it has converged, or a larger one is better on average."""
        cdef Population* population = &self.populations[self.population]
        cdef bint passes_turn
        population.generations += 1
        population.is_over = True
        for fitness in population.fitnesses:
            population.is_over &= not is_better(fitness, population.fitnesses[0])
            population.is_over &= not is_better(population.fitnesses[0], fitness)
        passes_turn = population.is_over or population.generations % TURNS == 0
        for smaller in range(self.population):
            if not self.populations[smaller].is_over and is_better(mean(population), mean(&self.populations[smaller])):
                self.populations[smaller].is_over = True
        for index in range(self.populations.size()):
            if self.populations[index].is_over:
                self.populations[index].members.clear()
        self.population, self.member = self.population + 1 if passes_turn else 0, 0
        while self.population < self.populations.size() and self.populations[self.population].is_over:
            self.population += 1
        if self.population == self.populations.size():
            self.add_population()


cdef inline bint is_better(Fitness a, Fitness b) noexcept nogil:
    return a.violation < b.violation - EPSILON or a.violation <= b.violation + EPSILON and a.cost < b.cost


cdef Fitness mean(Population* population) noexcept nogil:
    cdef double violation = 0, cost = 0
    for fitness in population.fitnesses:
        violation, cost = violation + fitness.violation, cost + fitness.cost
    return Fitness(violation / population.size, <Value>(cost / population.size))
