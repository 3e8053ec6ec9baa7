from cpython.ref cimport PyObject
from cython cimport final
from libc.stdint cimport uint64_t
from libcpp.vector cimport vector

from fzn_genet.core.bits cimport bit
from fzn_genet.core.neurons cimport Activation, Neuron
from fzn_genet.core.random cimport Random
from fzn_genet.core.types cimport NONE, Value, Var, Work
from fzn_genet.model.model cimport Model, Setting

cdef enum:
    LANES = 64

cdef struct Lanes:  # how a number would change under each move of a batch
    uint64_t mask  # the deltas outside it are zero
    Value delta[LANES]

cdef struct Input:  # a position of a constraint that some moves of a batch change
    int position, next
    Lanes* lanes

cdef struct Edge:
    int node
    int position  # NONE if the node is a neuron
    Value coefficient

cdef struct Wiring:  # of one variable
    int first_edge, last_edge
    int tests  # where `tests` holds, for each of its values, the Boolean for `it has this value`; or NONE
    int part  # charged when its definition leaves its bounds; or NONE
    Value follower  # the first node that reads it for the moment; or NONE

cdef struct Part:  # a piece of a constraint with a penalty of its own
    double weight
    Value violation

cdef struct PartInfo:
    int node
    int slot  # in the list of violated parts, or NONE
    double scale  # a typical violation

cdef struct Write:
    Value* cell
    Value old

cdef struct Charge:
    int part
    Value old

cdef struct Mark:
    size_t writes, charges
    double penalty
    int broken

ctypedef vector[Setting] Move

cdef class Network


cdef class Constraint:
    """A node that is not a neuron. It keeps all its changing state in cells written by `Network.store`, so that it
    never has to undo anything. A variable may stand at several positions."""
    cdef vector[Var] scope
    cdef int node, first_part
    cdef int variants  # of the moves that `keep` offers
    cdef bint is_function  # a `Function`

    # Notes one changed input. Returns whether `evaluate` must run once the inputs have settled.
    cdef bint change(self, Network net, int position, Value old, Value new) noexcept nogil
    cdef void evaluate(self, Network net) noexcept nogil
    # A short cut for a batch that changes one position: adds the change of penalty to each price, or returns False.
    cdef bint price(self, Network net, int position, const Lanes* lanes, double* prices) noexcept nogil
    cdef void reweigh(self, Network net, int part, double increase) noexcept nogil

    # An input, chosen at random, and a value for it that would ease a violated part, or bring an output nearer to
    # `wanted`. The input's present value stands for "any other"; the variable is NONE if there is nothing to suggest.
    cdef Setting blame(self, Network net, int part) noexcept nogil
    cdef Setting trace(self, Network net, Var output, Value wanted) noexcept nogil
    # A value for a position at which the constraint is just satisfied.
    cdef Value suggest(self, Network net, int position) noexcept nogil

    # Completes `position = value` to a move that leaves the constraint no worse. True if it then holds for sure.
    cdef bint keep(self, Network net, int position, Value value, int variant, Move& move) noexcept nogil
    # Values, chosen at random, that satisfy the constraint as far as that is easy.
    cdef void arrange(self, Network net, Move& move) noexcept nogil


cdef class Function(Constraint):
    """A constraint with one output and no state. One that must simply hold outputs its violation, bounded by zero."""
    cdef Var output

    # Reads its inputs with `Network.read`, and so serves single moves and batches alike.
    cdef Value compute(self, Network net) noexcept nogil
    cdef void attach(self, Network net, Var output, bint may_leave_bounds, int watched=*)


@final
cdef class Network:
    cdef Model model
    cdef Random random
    cdef list owned  # keeps the constraints alive
    cdef dict shared  # what constraints with the same table can share
    cdef vector[Value] values
    cdef vector[Wiring] wiring
    cdef vector[Edge] edges
    cdef vector[Var] edge_sources  # until `connect`
    cdef vector[Var] tests

    # Nodes are numbered so that each comes after those that it reads.
    cdef vector[Neuron] neurons
    cdef vector[PyObject*] constraints  # NULL for a neuron
    cdef vector[Setting] terms  # each neuron's variables and coefficients, from `first_term`
    cdef vector[int] first_term
    cdef vector[int] definer  # of each variable: a node, or NONE
    cdef vector[Setting] tested  # what a Boolean of `tests` stands for
    cdef vector[Value] followed, next_follower, previous_follower
    cdef vector[uint64_t] pending, pending_words
    cdef int pending_count, first_pending

    cdef vector[Part] parts
    cdef vector[PartInfo] part_info
    cdef int first_goal  # parts from here on steer towards a lower cost, and need not hold in a solution
    cdef vector[int] violated, missed_goals  # as of the last commit
    cdef int broken  # how many parts before `first_goal` are violated now
    cdef double penalty  # the change of the weighted violation since the last commit
    cdef double pressure  # the weight of the cost
    cdef Value committed_cost
    cdef int keeper  # a node that the current move is known to satisfy, or NONE

    cdef vector[Write] writes
    cdef vector[Charge] charges
    cdef Work work

    cdef vector[Lanes*] lanes  # of each variable, during a batch
    cdef int lane  # the move of the batch that `read` answers for, or NONE
    cdef vector[Setting] captured  # outputs that a constraint gave for that move

    # Building. The nodes take their first values as they are added.
    cdef Var new_variable(self, Value low, Value high) noexcept nogil
    cdef int new_parts(self, int count, double scale) noexcept nogil
    cdef void add_test(self, Var x, Value value, Var boolean) noexcept nogil
    cdef int add_neuron(
        self, Activation activation, Value low, Value high, Value offset, Var output, int part
    ) noexcept nogil
    cdef void add(self, Constraint constraint, int watched=*)
    cdef void claim(self, Var output, bint may_leave_bounds, double scale=*) noexcept nogil
    cdef void connect(self) noexcept nogil

    # The move protocol: `apply` moves, read `score`, then `undo` to a mark or `commit`.
    cdef void apply(self, const Setting* move, int count, int keeper=*) noexcept nogil
    cdef void undo(self, Mark mark) noexcept nogil
    cdef void commit(self) noexcept nogil
    cdef void set_weight(self, int part, double weight) noexcept nogil
    cdef void set_ceiling(self, int node, Value high) noexcept nogil

    # For constraints.
    cdef void define(self, Var var, Value value) noexcept nogil
    cdef void follow(self, int node, Var var) noexcept nogil

    cdef void assign(self, Var var, Value value) noexcept nogil
    cdef void fire(self, int node) noexcept nogil
    cdef int next_pending(self) noexcept nogil

    cdef inline Mark mark(self) noexcept nogil:
        return Mark(self.writes.size(), self.charges.size(), self.penalty, self.broken)

    cdef inline Value cost(self) noexcept nogil:
        return self.values[self.model.cost] if self.model.cost != NONE else 0

    cdef inline double score(self) noexcept nogil:
        """The change since the last commit of penalty and weighted cost together."""
        return self.penalty + self.pressure * (self.cost() - self.committed_cost)

    cdef inline Value read(self, Var var) noexcept nogil:
        if self.lane != NONE and self.lanes[var] != NULL:
            return self.values[var] + self.lanes[var].delta[self.lane]
        return self.values[var]

    cdef inline void store(self, Value* cell, Value value) noexcept nogil:
        self.writes.push_back(Write(cell, cell[0]))
        cell[0] = value

    cdef inline void violate(self, int part, Value amount) noexcept nogil:
        cdef Value old = self.parts[part].violation
        if amount != old:
            self.charges.push_back(Charge(part, old))
            self.parts[part].violation = amount
            self.penalty += self.parts[part].weight * (amount - old)
            if part < self.first_goal:
                self.broken += (amount > 0) - (old > 0)

    cdef inline bint wake(self, int node) noexcept nogil:
        """Returns whether the node was not yet pending."""
        if self.pending[node >> 6] & bit(node):
            return False
        self.pending[node >> 6] |= bit(node)
        self.pending_words[node >> 12] |= bit(node >> 6)
        self.pending_count += 1
        self.first_pending = min(self.first_pending, node)
        return True

    cdef inline bint is_decision(self, Var var) noexcept nogil:
        return self.definer[var] == NONE and self.tested[var].var == NONE and not self.model.is_fixed(var)
