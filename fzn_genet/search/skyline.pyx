"""Packs rectangles into a strip: the lowest ledge of the skyline takes the one that fits it best, or of equals the
first in a list. The search swaps entries of that list, to shrink the area that sticks out past the best length."""
from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.types cimport NONE, UNBOUNDED, Value
from fzn_genet.model.model cimport Model
from fzn_genet.presolve.plan cimport Plan
from fzn_genet.presolve.rectangles cimport Strip
from fzn_genet.search.specialist cimport Specialist

cdef int PATIENCE = 3  # times the square of the number of rectangles: steps without a gain before a shuffle

cdef struct Ledge:
    Value left, breadth, top

cdef struct Shape:
    int rectangle
    Value breadth, length

cdef struct Place:
    Value across, along, breadth, length


@final
cdef class SkylineSearch(Specialist):
    cdef Strip strip
    cdef vector[Shape] order, waiting  # a rectangle that may be turned is there twice
    cdef vector[Ledge] skyline
    cdef vector[Place] places
    cdef Value excess, ceiling
    cdef int idle

    def __init__(self, Strip strip, Model model, Plan plan, seed):
        super().__init__(model, plan, seed, strip.variables)
        self.strip, self.cycle_length, self.ceiling = strip, UNBOUNDED // 4, -UNBOUNDED
        shapes = []
        for index in range(strip.rectangles.size()):
            rectangle = strip.rectangles[index]
            self.ceiling = max(self.ceiling, model.high[rectangle.along] + model.low[rectangle.length])
            for breadth in {rectangle.narrow, rectangle.wide}:
                shapes.append((-breadth - rectangle.area // breadth, -breadth, index))
        for half_perimeter, breadth, index in sorted(shapes):
            self.order.push_back(Shape(index, -breadth, breadth - half_perimeter))
        self.places.resize(strip.rectangles.size())
        self.excess = UNBOUNDED

    cdef void describe(self, Value* values) noexcept nogil:
        for index in range(self.places.size()):
            rectangle, place = self.strip.rectangles[index], self.places[index]
            values[rectangle.across], values[rectangle.along] = place.across, place.along
            values[rectangle.breadth], values[rectangle.length] = place.breadth, place.length

    cdef Value load(self, const Value* values) noexcept nogil:
        """It goes on from its own list, since few packings come from one."""
        return self.best_estimate

    cdef void step(self) noexcept nogil:
        cdef int count = self.order.size(), a = self.random.below(count), b = self.random.below(count)
        cdef Value excess = 0, top = -UNBOUNDED
        if self.steps == 1:
            a = b
        self.order[a], self.order[b] = self.order[b], self.order[a]
        self.build()
        for place in self.places:
            top = max(top, place.along + place.length)
        if top <= self.ceiling:
            self.reach(top)
            self.ceiling, self.excess = top - 1, UNBOUNDED
        for place in self.places:
            excess += place.breadth * min(max(place.along + place.length - self.ceiling, 0), place.length)
        self.idle = 0 if excess < self.excess else self.idle + 1
        if self.idle // count > PATIENCE * count:
            self.excess = UNBOUNDED
            for _ in range(count // 4 + 2):
                a, b = self.random.below(count), self.random.below(count)
                self.order[a], self.order[b] = self.order[b], self.order[a]
        elif excess <= self.excess:
            self.excess = excess
        else:
            self.order[a], self.order[b] = self.order[b], self.order[a]

    cdef void build(self) noexcept nogil:
        """The skyline has a wall at each end."""
        self.waiting = self.order
        self.skyline.assign(3, Ledge(self.strip.left, 0, UNBOUNDED))
        self.skyline[1] = Ledge(self.strip.left, self.strip.right - self.strip.left, self.strip.floor)
        while not self.waiting.empty() and self.skyline.size() > 2:
            lowest = 1
            for at in range(2, self.skyline.size() - 1):
                lowest = at if self.skyline[at].top < self.skyline[lowest].top else lowest
            self.spent += 10 + (self.skyline.size() + self.waiting.size()) // 2
            chosen = self.best_fit(lowest)
            if chosen == NONE:
                self.skyline[lowest].top = min(self.skyline[lowest - 1].top, self.skyline[lowest + 1].top)
                self.exhausted |= self.skyline[lowest].top == UNBOUNDED
                if self.exhausted:
                    return
            else:
                lowest = self.place(self.waiting[chosen], lowest)
            for at in range(lowest, lowest - 2, -1):
                if self.skyline[at].top == self.skyline[at + 1].top:
                    self.skyline[at].breadth += self.skyline[at + 1].breadth
                    self.skyline.erase(self.skyline.begin() + at + 1)

    cdef int best_fit(self, int at) noexcept nogil:
        """Best is to fill the ledge, and then to be level with its neighbours."""
        cdef Ledge ledge = self.skyline[at]
        cdef Value left = self.skyline[at - 1].top, right = self.skyline[at + 1].top
        cdef int chosen = NONE, best = -1, fit
        for k in range(self.waiting.size()):
            shape = self.waiting[k]
            top = ledge.top + shape.length
            if shape.breadth == ledge.breadth:
                fit = 2 + (top == left) + (top == right)
            else:
                fit = top == max(left, right) if shape.breadth < ledge.breadth else -1
            if fit > best:
                chosen, best = k, fit
        return chosen

    cdef int place(self, Shape shape, int at) noexcept nogil:
        """Against the higher neighbour. Returns the new ledge."""
        cdef Ledge ledge = self.skyline[at]
        cdef Value rest = ledge.breadth - shape.breadth
        cdef bint rightwards = rest > 0 and self.skyline[at + 1].top > self.skyline[at - 1].top
        cdef Ledge raised = Ledge(ledge.left + rest * rightwards, shape.breadth, ledge.top + shape.length)
        cdef size_t kept = 0
        self.places[shape.rectangle] = Place(raised.left, ledge.top, shape.breadth, shape.length)
        for k in range(self.waiting.size()):
            self.waiting[kept] = self.waiting[k]
            kept += self.waiting[k].rectangle != shape.rectangle
        self.waiting.resize(kept)
        self.skyline[at] = Ledge(ledge.left + shape.breadth * (not rightwards), rest, ledge.top) if rest else raised
        if rest:
            self.skyline.insert(self.skyline.begin() + at + rightwards, raised)
        return at + rightwards
