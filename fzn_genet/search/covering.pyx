"""Covers, by EGENET's rule with every score kept up to date: the chosen columns always cost less than the best cover,
and rows that stay uncovered gain weight."""
from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.types cimport NONE, UNBOUNDED, Value, Work
from fzn_genet.model.model cimport Model
from fzn_genet.presolve.packings cimport Cover
from fzn_genet.presolve.plan cimport Plan
from fzn_genet.search.specialist cimport Specialist

cdef int SAMPLE = 150  # chosen columns that one removal compares

cdef struct Column:
    Value score  # the weight that it alone covers if it is chosen, and otherwise that it would newly cover
    double thrift  # 1 over its cost
    Work moved
    int slot  # among the chosen, or NONE

cdef struct Line:
    Value weight
    int count, chosen_sum  # of the chosen columns that cover it; the sum names the column if there is just one
    int slot  # among the uncovered, or NONE


@final
cdef class CoverSearch(Specialist):
    cdef Cover cover
    cdef vector[Column] columns
    cdef vector[Line] lines
    cdef vector[int] chosen, uncovered
    cdef Value total

    def __init__(self, Cover cover, Model model, Plan plan, seed):
        super().__init__(model, plan, seed, cover.variables)
        self.cover, self.cycle_length = cover, UNBOUNDED // 4
        for column in range(cover.costs.size()):
            self.columns.push_back(Column(cover.rows_of[column].size(), 1.0 / max(cover.costs[column], 1), -9, NONE))
        for row in range(cover.columns_of.size()):
            self.lines.push_back(Line(1, 0, 0, row))
            self.uncovered.push_back(row)

    cdef void describe(self, Value* values) noexcept nogil:
        for column in range(self.columns.size()):
            values[self.cover.variables[column]] = (self.columns[column].slot != NONE) == self.cover.chosen_value[
                column
            ]

    cdef Value load(self, const Value* values) noexcept nogil:
        for column in range(self.columns.size()):
            if (values[self.cover.variables[column]] == self.cover.chosen_value[column]) != (
                self.columns[column].slot != NONE
            ):
                self.flip(column)
        return self.total

    cdef void flip(self, int column) noexcept nogil:
        cdef Column* own = &self.columns[column]
        cdef int sign = 1 if own.slot == NONE else -1
        cdef Value score = own.score
        cdef Line* line
        if sign > 0:
            own.slot = self.chosen.size()
            self.chosen.push_back(column)
        else:
            self.columns[self.chosen.back()].slot, self.chosen[own.slot] = own.slot, self.chosen.back()
            self.chosen.pop_back()
            own.slot = NONE
        for row in self.cover.rows_of[column].data()[:self.cover.rows_of[column].size()]:
            line = &self.lines[row]
            others = line.count + min(sign, 0)
            if others == 1:
                self.columns[line.chosen_sum - (column if sign < 0 else 0)].score -= sign * line.weight
            elif others == 0:
                self.credit_row(row, -sign * line.weight)
                self.list_row(row, sign < 0)
            line.count, line.chosen_sum = line.count + sign, line.chosen_sum + sign * column
        own.score, own.moved = score, self.steps
        self.total += sign * self.cover.costs[column]
        self.spent += self.cover.rows_of[column].size()

    cdef void credit_row(self, int row, Value amount) noexcept nogil:
        for column in self.cover.columns_of[row].data()[:self.cover.columns_of[row].size()]:
            self.columns[column].score += amount
        self.spent += 1 + self.cover.columns_of[row].size() // 4

    cdef void list_row(self, int row, bint uncovered) noexcept nogil:
        cdef int slot = self.lines[row].slot
        if uncovered:
            self.lines[row].slot = self.uncovered.size()
            self.uncovered.push_back(row)
        else:
            self.lines[self.uncovered.back()].slot, self.uncovered[slot] = slot, self.uncovered.back()
            self.uncovered.pop_back()

    cdef int best_of(self, const int* candidates, int count, double sign, Work tenure) noexcept nogil:
        """The highest score for its cost, or the lowest; the longest unmoved breaks ties, and recent ones come last."""
        cdef int best = NONE
        cdef double best_merit = 0, merit
        for k in range(count if sign > 0 or count <= SAMPLE else SAMPLE):
            column = candidates[k if sign > 0 or count <= SAMPLE else self.random.below(count)]
            merit = sign * self.columns[column].score * self.columns[column].thrift
            merit = -1e300 if self.steps - self.columns[column].moved < tenure else merit
            if (
                best == NONE
                or merit > best_merit
                or merit == best_merit
                and self.columns[column].moved < self.columns[best].moved
            ):
                best, best_merit = column, merit
        self.spent += min(count, 4 * SAMPLE) // 2
        return best

    cdef void step(self) noexcept nogil:
        cdef int row
        if self.uncovered.empty():
            self.reach(self.total)
            self.exhausted |= self.chosen.empty()
        else:
            row = self.uncovered[self.random.below(self.uncovered.size())]
            self.flip(
                self.best_of(
                    self.cover.columns_of[row].data(), self.cover.columns_of[row].size(), 1, 2 + self.random.below(3)
                )
            )
        while self.total >= self.best_estimate and not self.chosen.empty():
            self.flip(self.best_of(self.chosen.data(), self.chosen.size(), -1, 1))
        for k in range(self.uncovered.size() if self.best_estimate != UNBOUNDED else 0):
            self.lines[self.uncovered[k]].weight += 1
            self.credit_row(self.uncovered[k], 1)
