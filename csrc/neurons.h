/* The activation of a neuron, for one sum and for a batch of them.
   Where the loader can choose, the batch loops are built for several instruction sets and picked at run time. */
#pragma once
#include <stdint.h>

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12 && !defined(__SANITIZE_THREAD__)
#define VECTOR_LOOP __attribute__((unused, optimize("O3"), target_clones("arch=x86-64-v4", "avx2", "default")))
#else
#define VECTOR_LOOP __attribute__((unused))
#endif
#define ALWAYS_INLINE static inline __attribute__((always_inline))

typedef enum { REQUIRE, FORBID, TEST, DISTANCE, SUM } Activation;

typedef struct {
    int64_t sum, low, high, offset;
    int32_t output, part;
    Activation activation;
} Neuron;

ALWAYS_INLINE int64_t neuron_violation(const Neuron *neuron, int64_t sum) {
    int64_t below = neuron->low - sum, above = sum - neuron->high, gap = below > above ? below : above;
    int64_t graded = gap > 0 ? gap + neuron->offset : 0;
    return neuron->activation == FORBID ? gap <= 0 : graded;
}

ALWAYS_INLINE int64_t neuron_output(const Neuron *neuron, int64_t sum) {
    int64_t clamped = sum < neuron->low ? neuron->low : sum;
    clamped = clamped > neuron->high ? neuron->high : clamped;
    if (neuron->activation == DISTANCE) return neuron_violation(neuron, sum);
    return neuron->activation == TEST ? clamped == sum : clamped;
}

VECTOR_LOOP static void add_scaled(int64_t *__restrict sums, const int64_t *__restrict deltas, int64_t scale, int count) {
    for (int i = 0; i < count; i++) sums[i] += scale * deltas[i];
}

/* Adds to each price what its change of the neuron's sum would cost. */
VECTOR_LOOP static void charge_lanes(Neuron neuron, double weight, const int64_t *__restrict deltas,
                                     double *__restrict prices, int count) {
    int64_t now = neuron_violation(&neuron, neuron.sum);
    for (int i = 0; i < count; i++) prices[i] += weight * (double)(neuron_violation(&neuron, neuron.sum + deltas[i]) - now);
}

/* Turns changes of the sum into changes of the output, and returns a bit for each that is not zero. */
VECTOR_LOOP static uint64_t activate_lanes(Neuron neuron, int64_t *__restrict deltas, int count) {
    int64_t now = neuron_output(&neuron, neuron.sum);
    uint64_t mask = 0;
    for (uint64_t i = 0; i < (uint64_t)count; i++) {
        deltas[i] = neuron_output(&neuron, neuron.sum + deltas[i]) - now;
        mask |= (uint64_t)(deltas[i] != 0) << i;
    }
    return mask;
}
