# distutils: language = c++
# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
"""GSAT and WalkSAT for weighted MaxSAT, as baselines. Each flip's score is kept up to date."""
from libc.stdlib cimport rand, srand
from libcpp.vector cimport vector


cdef class Walk:
    cdef vector[vector[int]] clauses, holding  # literals are 2 * variable + truth
    cdef vector[long] weights, makes, breaks
    cdef vector[int] true_count, falsified, place
    cdef vector[char] values
    cdef bint greedy
    cdef long cost
    cdef readonly long best, flips

    def __init__(self, int variables, clauses, weights, bint greedy, int seed):
        srand(seed)
        self.clauses = [[2 * (abs(literal) - 1) + (literal > 0) for literal in clause] for clause in clauses]
        self.weights, self.greedy, self.best = weights, greedy, sum(weights)
        self.holding.resize(2 * variables)
        self.values.resize(variables)
        self.place.resize(len(clauses))
        for clause in range(self.clauses.size()):
            for literal in self.clauses[clause]:
                self.holding[literal].push_back(clause)
        self.restart()

    cdef void restart(self) noexcept:
        for variable in range(self.values.size()):
            self.values[variable] = rand() & 1
        self.makes.assign(self.values.size(), 0)
        self.breaks.assign(self.values.size(), 0)
        self.true_count.assign(self.clauses.size(), 0)
        self.falsified.clear()
        self.cost = 0
        for clause in range(self.clauses.size()):
            for literal in self.clauses[clause]:
                self.true_count[clause] += self.values[literal >> 1] == literal & 1
            self.count(clause, 1)

    cdef inline void count(self, int clause, int sign) noexcept:
        """Adds or takes away the clause's part in the cost and the scores."""
        cdef long weight = sign * self.weights[clause]
        cdef int literal
        for k in range(self.clauses[clause].size() if self.true_count[clause] < 2 else 0):
            literal = self.clauses[clause][k]
            if self.true_count[clause] == 0:
                self.makes[literal >> 1] += weight
            elif self.values[literal >> 1] == literal & 1:
                self.breaks[literal >> 1] += weight
        if self.true_count[clause] == 0:
            self.cost += weight
            if sign > 0:
                self.place[clause] = self.falsified.size()
                self.falsified.push_back(clause)
            else:
                self.falsified[self.place[clause]] = self.falsified.back()
                self.place[self.falsified.back()] = self.place[clause]
                self.falsified.pop_back()

    cdef void flip(self, int variable) noexcept:
        cdef int literal, k, clause
        for literal in range(2 * variable, 2 * variable + 2):
            for k in range(self.holding[literal].size()):
                self.count(self.holding[literal][k], -1)
        self.values[variable] ^= 1
        for literal in range(2 * variable, 2 * variable + 2):
            for k in range(self.holding[literal].size()):
                clause = self.holding[literal][k]
                self.true_count[clause] += 1 if self.values[variable] == literal & 1 else -1
                self.count(clause, 1)

    cdef int best_of_all(self) noexcept:
        cdef int chosen = 0, ties = 0, variable
        cdef long gain, most = self.makes[0] - self.breaks[0]
        for variable in range(self.values.size()):
            gain = self.makes[variable] - self.breaks[variable]
            if gain >= most:
                ties, most = ties + 1 if gain == most else 1, gain
                chosen = variable if rand() % ties == 0 else chosen
        return chosen

    cdef int best_in_a_clause(self) noexcept:
        cdef vector[int]* clause = &self.clauses[self.falsified[rand() % self.falsified.size()]]
        cdef int first = rand() % clause.size(), chosen = clause[0][first] >> 1, variable, k
        for k in range(clause.size()):
            variable = clause[0][(first + k) % clause.size()] >> 1
            chosen = variable if self.breaks[variable] < self.breaks[chosen] else chosen
        return clause[0][first] >> 1 if self.breaks[chosen] and rand() % 100 < 20 else chosen

    def run(self, long flips):
        for _ in range(flips):
            if self.falsified.empty():
                break
            self.flips += 1
            if self.greedy and self.flips % (10 * self.values.size()) == 0:
                self.restart()
            self.flip(self.best_of_all() if self.greedy else self.best_in_a_clause())
            self.best = min(self.best, self.cost)
