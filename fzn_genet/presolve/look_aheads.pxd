from libcpp.vector cimport vector

from fzn_genet.core.types cimport Var
from fzn_genet.presolve.routes cimport Routes
from fzn_genet.presolve.survey cimport Survey

# `predecessors` is empty if the model has none.
cdef void read_look_aheads(Survey survey, Routes routes, vector[Var]& predecessors) noexcept with gil
