from libcpp.map cimport map
from libcpp.vector cimport vector

from fzn_genet.core.types cimport Value, Var
from fzn_genet.model.model cimport Setting
from fzn_genet.presolve.survey cimport Survey

cdef struct Link:  # where the switch has its value, after >= before + gap; either may be NONE, which stands for 0
    Setting switch
    Var before, after
    Value gap

# Each of the causes, by itself, gives the Boolean this truth.
cdef void list_causes(Survey survey, Var boolean, bint truth, vector[Setting]& causes) noexcept nogil
cdef void list_links(Survey survey, vector[Link]& links) noexcept nogil
# Variables that links join get the same leader.
cdef void group_variables(vector[Link]& links, map[Var, Var]& leaders) noexcept nogil
