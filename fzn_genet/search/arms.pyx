"""The kinds of round that LNS can play, as a bandit: each gets work by what it has lately gained."""
from cython cimport final
from libc.math cimport sqrt

cdef double KINSHIP = 0.7  # what a family's record counts for beside an arm's own, so that not each must be tried
cdef double MEMORY = 0.998


@final
cdef class Arms:
    def __init__(self, Random random):
        self.random = random

    cdef void add(self, Neighbourhoods neighbourhoods, Grip grip, bint is_relaxed) noexcept nogil:
        """A family. Pointers to arms do not outlast this."""
        cdef Arm arm = Arm(
            <PyObject*>neighbourhoods, Shape.RANDOM, grip, is_relaxed, min(0.3, 4 / sqrt(neighbourhoods.pool.size())),
            self.families.size(), Payoff(0, 0), 0,
        )
        cdef size_t first = self.arms.size()
        for shape in range(<int>Shape.SHAPES):
            arm.shape = <Shape>shape
            if neighbourhoods.offers(arm.shape):
                self.arms.push_back(arm)
        self.families.push_back(Payoff(0, 0))
        self.family_sizes.push_back(self.arms.size() - first)

    cdef Arm* choose(self, double relaxed_hope) noexcept nogil:
        cdef double best = -1, total_gain = 1e-9, total_work = 1, count = self.arms.size()
        cdef Arm* chosen = NULL
        for arm in self.arms:
            total_gain, total_work = total_gain + arm.payoff.gain, total_work + arm.payoff.work
        for index in range(self.arms.size()):
            arm = self.arms[index]
            family, hope = self.families[arm.family], 0.3 * (relaxed_hope if arm.is_relaxed else 1)
            gain, work = arm.payoff.gain + KINSHIP * family.gain, arm.payoff.work + KINSHIP * family.work
            merit = (gain * count + hope * total_gain) / (work * count + 0.02 * total_work)
            merit *= 0.3 + self.random.uniform()
            if merit > best:
                best, chosen = merit, &self.arms[index]
        return chosen

    cdef void resize(self, Arm* arm, bint grows) noexcept nogil:
        cdef double step = 1.05 + 0.5 / sqrt(1 + arm.rounds)
        if grows:
            arm.share = min(arm.share * step, 1 - (1 - arm.share) / step, 0.98)
        else:
            arm.share = max(arm.share / step, 1 - (1 - arm.share) * step, 1e-4)

    cdef void reward(self, Arm* arm, Value gain, Work work) noexcept nogil:
        for index in range(self.arms.size()):
            fade(&self.arms[index].payoff)
        for index in range(self.families.size()):
            fade(&self.families[index])
        earn(&arm.payoff, gain, work, 1)
        earn(&self.families[arm.family], gain, work, 1.0 / self.family_sizes[arm.family])
        arm.rounds += 1


cdef inline void fade(Payoff* payoff) noexcept nogil:
    payoff.gain, payoff.work = MEMORY * payoff.gain, MEMORY * payoff.work


cdef inline void earn(Payoff* payoff, Value gain, Work work, double weight) noexcept nogil:
    payoff.gain += weight * sqrt(<double>max(gain, 0))
    payoff.work += weight * (work + 100)
