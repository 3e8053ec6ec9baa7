"""Linkage models for optimal mixing: which decisions are copied from a donor together.

The trees are average-linkage clusterings of a list of weighted pairs. That list is sparse for a large model, and each
round merges many clusters at once, so a tree takes about linear time.
"""
from cython cimport final
from libc.math cimport log
from libc.stdint cimport uint64_t
from libcpp.algorithm cimport sort, unique

from fzn_genet.core.types cimport NONE, Var
from fzn_genet.model.model cimport Kind
from fzn_genet.presolve.plan cimport Plan

cdef extern from * nogil:
    int count_bits "__builtin_popcountll"(uint64_t bits)

cdef enum:
    TREE
    GRAPH
    RANDOM
    UNIVARIATE

MODELS = "tree", "graph", "random", "univariate"

cdef int MOST_DENSE = 400  # decisions whose pairs are all weighed; with more, it is neighbours and random pairs
cdef size_t WIDEST = 32  # decisions that a defined variable stands for in the constraint graph
cdef int ROUNDS = 30


@final
cdef class Linkage:
    def __init__(self, str model, Plan plan, vector[Var] decisions, Random random):
        cdef vector[Bond] bonds
        self.model, self.size, self.random = MODELS.index(model), decisions.size(), random
        with nogil:
            if self.model == GRAPH or self.model == TREE and self.size > MOST_DENSE:
                read_graph(plan, decisions, self.graph)
            if self.model == GRAPH:
                bonds = self.graph
            self.cluster(bonds, self.fixed)

    cdef void learn(self, vector[Genes]& population, Masks& masks) noexcept nogil:
        cdef vector[Bond] bonds
        if self.model == GRAPH or self.model == UNIVARIATE:
            masks.assign(self.fixed.begin(), self.fixed.end())
            return
        if self.model == RANDOM or self.size > MOST_DENSE:
            bonds = self.graph
            self.add_random_bonds(bonds)
        else:
            for a in range(self.size):
                for b in range(a):
                    bonds.push_back(Bond(b, a, 0))
        if self.model == TREE:
            self.weigh_information(population, bonds)
        self.cluster(bonds, masks)

    cdef void add_random_bonds(self, vector[Bond]& bonds) noexcept nogil:
        for k in range(3 * self.size):
            bonds.push_back(Bond(k // 3, self.random.below(self.size), self.random.uniform()))

    cdef void weigh_information(self, vector[Genes]& population, vector[Bond]& bonds) noexcept nogil:
        """Normalised mutual information of `has the first individual's value`, which loses nothing for a Boolean."""
        cdef int count = population.size(), words = count // 64 + 1, both
        cdef vector[uint64_t] bits
        cdef vector[int] ones
        cdef vector[double] entropy  # that so many individuals add
        cdef size_t kept = 0
        bits.resize(self.size * words)
        ones.resize(self.size)
        for k in range(count + 1):
            entropy.push_back(k * log(count / <double>k) if k else 0)
        for k in range(count):
            for place in range(self.size):
                if population[k][place] == population[0][place]:
                    bits[place * words + k // 64] |= <uint64_t>1 << k % 64
                    ones[place] += 1
        self.work += count * self.size + bonds.size() * (3 + words)
        for k in range(bonds.size()):
            a, b, both = bonds[k].a, bonds[k].b, 0
            for word in range(words):
                both += count_bits(bits[a * words + word] & bits[b * words + word])
            joint = entropy[both] + entropy[ones[a] - both] + entropy[ones[b] - both]
            joint += entropy[count - ones[a] - ones[b] + both]
            apart = entropy[ones[a]] + entropy[count - ones[a]] + entropy[ones[b]] + entropy[count - ones[b]]
            if apart > joint + 1e-9:
                bonds[kept] = Bond(a, b, (apart / joint - 1) * (1 + 1e-6 * self.random.uniform()))
                kept += 1
        bonds.resize(kept)

    cdef void cluster(self, vector[Bond]& bonds, Masks& masks) noexcept nogil:
        """Two clusters merge when their mean bond is nearly the strongest that either has."""
        cdef vector[int] parent
        cdef vector[double] strongest
        cdef vector[Bond] ranked
        cdef bint is_free, is_proper
        masks.clear()
        masks.resize(self.size)
        for place in range(self.size):
            masks[place].push_back(place)
        for _ in range(ROUNDS):
            merge_parallel(bonds)
            self.work += 40 * bonds.size() + masks.size()
            strongest.assign(masks.size(), 0)
            parent.assign(masks.size(), NONE)
            ranked.clear()
            for bond in bonds:
                mean = bond.strength / masks[bond.a].size() / masks[bond.b].size()
                strongest[bond.a], strongest[bond.b] = max(strongest[bond.a], mean), max(strongest[bond.b], mean)
                ranked.push_back(Bond(bond.a, bond.b, mean))
            sort(ranked.begin(), ranked.end(), is_stronger)
            for bond in ranked:
                is_free = parent[bond.a] == NONE and parent[bond.b] == NONE
                is_proper = masks[bond.a].size() + masks[bond.b].size() < self.size
                if is_free and is_proper and bond.strength >= 0.6 * max(strongest[bond.a], strongest[bond.b]):
                    parent[bond.a] = parent[bond.b] = masks.size()
                    masks.resize(masks.size() + 1)
                    masks.back().assign(masks[bond.a].begin(), masks[bond.a].end())
                    masks.back().insert(masks.back().end(), masks[bond.b].begin(), masks[bond.b].end())
            for k in range(bonds.size()):
                a, b = bonds[k].a, bonds[k].b
                bonds[k].a, bonds[k].b = a if parent[a] == NONE else parent[a], b if parent[b] == NONE else parent[b]


cdef bint is_stronger(Bond x, Bond y) noexcept nogil:
    return x.strength > y.strength


cdef bint comes_first(Bond x, Bond y) noexcept nogil:
    return x.a < y.a or x.a == y.a and x.b < y.b


cdef void merge_parallel(vector[Bond]& bonds) noexcept nogil:
    """Adds up the bonds of each pair, and drops those within a cluster."""
    cdef size_t kept = 0
    for k in range(bonds.size()):
        bonds[k].a, bonds[k].b = min(bonds[k].a, bonds[k].b), max(bonds[k].a, bonds[k].b)
    sort(bonds.begin(), bonds.end(), comes_first)
    for k in range(bonds.size()):
        if kept and not comes_first(bonds[kept - 1], bonds[k]):
            bonds[kept - 1].strength += bonds[k].strength
        elif bonds[k].a != bonds[k].b:
            bonds[kept] = bonds[k]
            kept += 1
    bonds.resize(kept)


cdef void read_graph(Plan plan, vector[Var]& decisions, vector[Bond]& bonds) noexcept nogil:
    """Bonds the decisions that meet in a row, directly or through definitions: each to the next few, in a long one."""
    cdef vector[vector[int]] sources
    cdef vector[int] met
    cdef size_t widest
    sources.resize(plan.model.low.size())
    for place in range(decisions.size()):
        sources[decisions[place]].push_back(place)
    for index in plan.order:
        row, widest = &plan.model.rows[index], 0
        met.clear()
        for var in plan.model.scope(row)[:row.arity if row.kind != Kind.DROPPED else 0]:
            met.insert(met.end(), sources[var].begin(), sources[var].end())
            widest = max(widest, sources[var].size())
        sort(met.begin(), met.end())
        met.erase(unique(met.begin(), met.end()), met.end())
        for i in range(met.size() if met.size() > widest else 0):
            for j in range(i + 1, min(i + 4, met.size())):
                bonds.push_back(Bond(met[i], met[j], 1.0 / (met.size() - 1)))
        if row.defines != NONE and met.size() <= WIDEST:
            sources[row.defines] = met
    merge_parallel(bonds)
