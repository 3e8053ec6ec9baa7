from libcpp.map cimport map
from libcpp.vector cimport vector

from fzn_genet.core.types cimport Var
from fzn_genet.presolve.routes cimport Routes
from fzn_genet.presolve.survey cimport Survey

cdef struct Arc:
    int tail, head

ctypedef map[int, vector[Arc]] Arcs  # by the key of the literal that stands for them; several if a depot has copies

cdef void read_links(Survey survey, Routes routes, Arcs& arcs) noexcept nogil
cdef void settle_quantities(Survey survey, Routes routes) noexcept nogil


cdef inline int key_of(Var boolean, bint truth) noexcept nogil:
    return 2 * boolean + truth
