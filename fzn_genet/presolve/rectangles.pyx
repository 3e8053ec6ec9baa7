"""Recognises rectangles of given sizes that may not overlap, and the direction in which they should be packed."""
from cython cimport final

from fzn_genet.core.types cimport UNBOUNDED
from fzn_genet.model.model cimport Kind, Model, Row
from fzn_genet.presolve.survey cimport Survey

cdef Value LARGEST = 1 << 22  # a side; areas and their sums must fit in 64 bits


@final
cdef class Strip:
    def __str__(self):
        return f"a packing of {self.rectangles.size()} rectangles into a strip of width {self.right - self.left}"

    @property
    def variables(self):
        return [var for r in self.rectangles for var in (r.across, r.along, r.breadth, r.length)]


def find_strip(Survey survey):
    cdef Row* found = NULL
    for index in range(survey.model.rows.size()):
        row = &survey.model.rows[index]
        if row.kind == Kind.DIFFN and (found == NULL or row.width > found.width):
            found = row
    if found == NULL or found.width < 5:
        return None
    return read_strip(survey.model, found, pressure(survey, found, 1) >= pressure(survey, found, 0))


cdef tuple pressure(Survey survey, const Row* row, int axis):
    """How many coordinates on an axis are in arithmetic, such as `y + height <= top`; and then how free they are."""
    cdef Model model = survey.model
    count = room = 0
    for var in model.scope(row)[axis * row.width:(axis + 1) * row.width]:
        pressed = False
        for index in survey.occurrences.of(var)[:survey.occurrences.count(var)]:
            pressed |= model.rows[index].kind < Kind.ALL_DIFFERENT
        count, room = count + pressed, max(room, <object>(model.high[var] - model.low[var]))
    return 2 * count > row.width, room


cdef Strip read_strip(Model model, const Row* row, bint upwards):
    cdef Strip strip = Strip()
    cdef Var* scope = model.scope(row)
    cdef int count = row.width, along = upwards * count, across = count - along
    strip.left, strip.right, strip.floor = UNBOUNDED, -UNBOUNDED, UNBOUNDED
    for i in range(count):
        x, y, breadth, length = scope[across + i], scope[along + i], scope[2 * count + across + i], (
            scope[2 * count + along + i]
        )
        narrow, wide = model.low[breadth], model.high[breadth]
        is_rigid = narrow == wide and model.is_fixed(length)
        turns = narrow == model.low[length] and wide == model.high[length]
        if not (is_rigid or turns) or min(narrow, model.low[length]) <= 0 or max(wide, model.high[length]) > LARGEST:
            return None
        strip.rectangles.push_back(Rectangle(x, y, breadth, length, narrow, wide, narrow * model.high[length]))
        strip.left, strip.right = min(strip.left, model.low[x]), max(strip.right, model.high[x] + narrow)
        strip.floor = min(strip.floor, model.low[y])
    return strip
