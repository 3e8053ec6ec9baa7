from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.random cimport Random
from fzn_genet.core.types cimport Value, Work

ctypedef vector[Value] Genes  # a value for each decision
ctypedef vector[vector[int]] Masks  # sets of places in the genes

cdef struct Bond:
    int a, b
    double strength


@final
cdef class Linkage:
    cdef int model
    cdef int size
    cdef Random random
    cdef vector[Bond] graph
    cdef Masks fixed  # for a model that does not depend on the population
    cdef Work work

    cdef void learn(self, vector[Genes]& population, Masks& masks) noexcept nogil
    cdef void weigh_information(self, vector[Genes]& population, vector[Bond]& bonds) noexcept nogil
    cdef void add_random_bonds(self, vector[Bond]& bonds) noexcept nogil
    cdef void cluster(self, vector[Bond]& bonds, Masks& masks) noexcept nogil
