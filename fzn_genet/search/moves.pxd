from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.types cimport Value, Var, Work
from fzn_genet.local.batch cimport Batch
from fzn_genet.local.network cimport LANES, Mark, Move, Network
from fzn_genet.model.domains cimport Domains
from fzn_genet.model.model cimport Setting
from fzn_genet.search.exchanges cimport Exchanges

cdef struct Variable:
    int keeper, position  # the constraint whose moves it follows, or NONE, and its place there
    int breadth  # how many values one pricing can afford
    Work priced, frozen  # stamps: it was priced in this round; it has moved in this chain
    Work moved, tabu_until  # steps
    Value left  # the value that it may not go back to yet
    double input  # the mean price of its values when last priced

cdef struct Record:  # of one variant of a move
    double gains, work


@final
cdef class Moves:
    cdef Network net
    cdef Batch batch
    cdef Exchanges exchanges
    cdef Domains domains  # the values that may be tried
    cdef vector[Variable] variables
    cdef vector[vector[Record]] records  # by node
    cdef vector[Record] kinds  # of new values, then of the exchanges along each axis
    cdef vector[int] partners  # how many one pricing can afford, by axis
    cdef Work round, chain, steps
    cdef double temperature  # above zero, values are drawn by their prices; at zero the best is taken
    cdef double plain_share  # of moves that ignore their keeper
    cdef Work budget  # for pricing one variable

    # The best move that `consider` has met since `begin`.
    cdef Move best
    cdef double best_price
    cdef int best_keeper, best_variant, best_kind, kind

    cdef vector[Value] candidates
    cdef Move proposals, taken
    cdef int starts[LANES + 1]

    cdef void begin(self) noexcept nogil
    cdef void consider(self, Setting wish) noexcept nogil
    cdef void consider_part(self, int part, int count) noexcept nogil
    cdef void apply_best(self) noexcept nogil
    cdef bint extend(self, Mark start, double threshold, int depth) noexcept nogil
    cdef void credit(self) noexcept nogil

    cdef void consider_values(self, Setting wish) noexcept nogil
    cdef void consider_exchanges(self, Var var, int axis) noexcept nogil
    cdef inline bint is_tabu(self, Setting setting) noexcept nogil
    cdef void choose_candidates(self, Setting wish) noexcept nogil
    cdef int choose_kind(self) noexcept nogil
    cdef int choose_variant(self, int keeper) noexcept nogil
    cdef bint is_allowed(self, size_t first) noexcept nogil
    cdef void price_proposals(self, Var var, int count, int keeper, int variant) noexcept nogil
    cdef int worsened_part(self, Mark start) noexcept nogil
