"""The table of kinds: how each enters the network, and how it enters the complete solver."""
from fzn_genet.constraints.all_different cimport post_all_different, post_inverse, wire_all_different, wire_inverse
from fzn_genet.constraints.arithmetic cimport post_arithmetic, wire_arithmetic
from fzn_genet.constraints.boolean cimport post_member, post_parity, wire_member, wire_parity
from fzn_genet.constraints.circuit cimport post_circuit, wire_circuit
from fzn_genet.constraints.connected cimport post_connected, wire_connected
from fzn_genet.constraints.cumulative cimport post_cumulative, wire_cumulative
from fzn_genet.constraints.element cimport post_element, wire_element
from fzn_genet.constraints.extremum cimport post_extremum, wire_extremum
from fzn_genet.constraints.linear cimport post_linear, wire_linear
from fzn_genet.constraints.loads cimport post_loads, wire_loads
from fzn_genet.constraints.no_overlap cimport post_no_overlap, wire_no_overlap
from fzn_genet.constraints.nvalue cimport post_nvalue, wire_nvalue
from fzn_genet.constraints.regular cimport post_regular, wire_regular
from fzn_genet.constraints.table cimport post_table, wire_table
from fzn_genet.model.model cimport Kind

ctypedef void (*Wire)(Network net, const Row* row)
ctypedef void (*Post)(Encoder encoder, const Row* row)

cdef Wire WIRES[32]
cdef Post POSTS[32]


cdef void enter(Kind kind, Wire wire, Post post):
    WIRES[<int>kind], POSTS[<int>kind] = wire, post


enter(Kind.AT_MOST, wire_linear, post_linear)
enter(Kind.EQUAL, wire_linear, post_linear)
enter(Kind.MEMBER, wire_member, post_member)
enter(Kind.PARITY, wire_parity, post_parity)
enter(Kind.PRODUCT, wire_arithmetic, post_arithmetic)
enter(Kind.QUOTIENT, wire_arithmetic, post_arithmetic)
enter(Kind.REMAINDER, wire_arithmetic, post_arithmetic)
enter(Kind.POWER, wire_arithmetic, post_arithmetic)
enter(Kind.ABSOLUTE, wire_arithmetic, post_extremum)
enter(Kind.MAXIMUM, wire_extremum, post_extremum)
enter(Kind.MINIMUM, wire_extremum, post_extremum)
enter(Kind.LOOKUP, wire_element, post_element)
enter(Kind.ELEMENT, wire_element, post_element)
enter(Kind.NVALUE, wire_nvalue, post_nvalue)
enter(Kind.ALL_DIFFERENT, wire_all_different, post_all_different)
enter(Kind.CIRCUIT, wire_circuit, post_circuit)
enter(Kind.SUBCIRCUIT, wire_circuit, post_circuit)
enter(Kind.INVERSE, wire_inverse, post_inverse)
enter(Kind.TABLE, wire_table, post_table)
enter(Kind.REGULAR, wire_regular, post_regular)
enter(Kind.LOADS, wire_loads, post_loads)
enter(Kind.CUMULATIVE, wire_cumulative, post_cumulative)
enter(Kind.DISJUNCTIVE, wire_no_overlap, post_no_overlap)
enter(Kind.DIFFN, wire_no_overlap, post_no_overlap)
enter(Kind.CONNECTED, wire_connected, post_connected)


cdef void wire(Network net, const Row* row):
    WIRES[<int>row.kind](net, row)


cdef void post(Encoder encoder, const Row* row):
    POSTS[<int>row.kind](encoder, row)
