"""Bindings to csrc/neurons.h. A neuron compares a weighted sum of variables with the range low..high."""
from libc.stdint cimport uint64_t

from fzn_genet.core.types cimport Value, Var

cdef extern from "neurons.h" nogil:
    ctypedef enum Activation:
        REQUIRE  # its part is violated by the distance to the range, plus `offset`
        FORBID  # its part is violated inside the range
        TEST  # it outputs whether the sum is in the range
        DISTANCE  # it outputs what REQUIRE would charge
        SUM  # it outputs the sum, clamped; its part, if it has one, is charged for the clamping

    ctypedef struct Neuron:
        Value sum, low, high, offset
        Var output
        int part
        Activation activation

    Value neuron_violation(const Neuron* neuron, Value sum)
    Value neuron_output(const Neuron* neuron, Value sum)
    void add_scaled(Value* sums, const Value* deltas, Value scale, int count)
    void charge_lanes(Neuron neuron, double weight, const Value* deltas, double* prices, int count)
    uint64_t activate_lanes(Neuron neuron, Value* deltas, int count)
