"""The text of a solution: fixed text with slots for values."""
from cython cimport final
from libcpp.string cimport to_string

from fzn_genet.core.types cimport Value
from fzn_genet.model.model cimport Assignment


@final
cdef class Output:
    def render(self, Assignment assignment):
        cdef const Value* values = assignment.values.data()
        cdef string line
        cdef size_t text = 0, first = 0
        with nogil:
            for slot in self.slots:
                line.append(self.text, text, slot.text_end - text)
                if slot.style == INTEGER:
                    line.append(to_string(values[self.settings[first].var]))
                elif slot.style == BOOLEAN:
                    line.append(<const char*>"true" if values[self.settings[first].var] else <const char*>"false")
                else:
                    append_set(line, self.settings.data() + first, slot.settings_end - first, values)
                text, first = slot.text_end, slot.settings_end
            line.append(self.text, text, self.text.size() - text)
        return <bytes>line

    cdef void add_scalar(self, Style style, Var var) noexcept nogil:
        self.settings.push_back(Setting(var, 0))
        self.slots.push_back(Slot(style, self.text.size(), self.settings.size()))

    cdef void add_set(self, vector[Setting]& members) noexcept nogil:
        self.settings.insert(self.settings.end(), members.begin(), members.end())
        self.slots.push_back(Slot(MEMBERS, self.text.size(), self.settings.size()))


cdef void append_set(string& line, const Setting* members, size_t count, const Value* values) noexcept nogil:
    line.push_back(c'{')
    for i in range(count):
        if values[members[i].var]:
            if line.back() != c'{':
                line.push_back(c',')
            line.append(to_string(members[i].value))
    line.push_back(c'}')
