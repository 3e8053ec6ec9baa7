"""Reads the items of a FlatZinc file into a model and its output."""
from cython cimport final
from libcpp.string cimport string, to_string
from libcpp.string_view cimport string_view
from libcpp.vector cimport vector

from fzn_genet.core.types cimport NONE, UNBOUNDED, Interval, Value, Var, Wide
from fzn_genet.flatzinc.builtins cimport add_builtins
from fzn_genet.flatzinc.call cimport Call, Members, Predicates
from fzn_genet.flatzinc.natives cimport add_natives
from fzn_genet.flatzinc.output cimport Output, Style
from fzn_genet.flatzinc.scanner cimport Scanner, Sort, Term, text_of
from fzn_genet.flatzinc.sets cimport add_sets
from fzn_genet.model.model cimport TRUE, Grid, Kind, Model

from fzn_genet.core.errors import FloatModel

cdef size_t MOST_NAMES = 64

cdef struct Type:
    Style style
    bint is_variable, is_float, is_array
    Term domain  # a SET, if the declaration gives one

cdef struct Notes:
    bint shown, introduced
    Term index_sets
    Var defines

cdef Predicates PREDICATES = Predicates()
add_builtins(PREDICATES)
add_sets(PREDICATES)
add_natives(PREDICATES)


@final
cdef class Items:
    cdef readonly Model model
    cdef readonly Output output
    cdef readonly bint maximises
    cdef readonly str annotations  # of the solve item; `$n` stands for a value that `variables` can look up
    cdef Scanner scanner
    cdef Call call
    cdef vector[Term] annotation_values
    cdef vector[string_view] own_names

    def __init__(self, bytes source, str name):
        self.model, self.output, self.scanner = Model(), Output(), Scanner(source, name)
        self.call = Call(self.scanner, self.model)
        with nogil:
            while not self.scanner.take_word("solve"):
                self.read_item()
        self.read_solve()
        for setting in self.output.settings:
            self.model.shown.push_back(setting.var)

    def fail(self, str message):
        self.scanner.fail(message)

    @property
    def names(self):
        """The first few variables and arrays that have the modeller's own names."""
        return [text_of(name) for name in self.own_names]

    @property
    def predicates(self):
        return [PREDICATES.names[entry].decode() for entry in range(self.call.used.size()) if self.call.used[entry]]

    def variable(self, bytes name):
        """A model variable; or for a set variable, its possible members and their Booleans."""
        cdef Term term = self.scanner.meanings.at(self.scanner.names.find(string_view(<const char*>name)))
        if term.sort == Sort.SET_VARIABLE:
            return {member.value: member.var for member in self.call.set_variables[term.payload]}
        return self.call.as_variable(term)

    def variables(self, size_t index):
        """The model variables in a value of the solve annotations. A set variable gives its membership Booleans."""
        cdef Term term = self.annotation_values.at(index)
        cdef vector[Var] found
        if term.sort != Sort.ARRAY:
            self.collect(term, found)
        else:
            array = self.scanner.arrays[term.payload]
            for i in range(array.count):
                self.collect(self.scanner.items[array.first + i], found)
        return found

    cdef void collect(self, Term term, vector[Var]& found):
        if term.sort == Sort.SET_VARIABLE:
            for member in self.call.set_variables[term.payload]:
                found.push_back(member.var)
        elif term.sort == Sort.VARIABLE or term.sort == Sort.NUMBER:
            found.push_back(self.call.as_variable(term))

    cdef int read_item(self) except -1 nogil:
        if self.scanner.peek() == 0:
            self.scanner.expected("a solve item")
        self.model.line = self.scanner.line
        if self.scanner.take_word("constraint"):
            self.read_constraint()
        elif self.scanner.take_word("predicate"):
            self.read_name()
            self.scanner.skip_group()
        else:
            self.read_declaration()
        return self.scanner.expect(";")

    cdef int read_name(self) except -1 nogil:
        self.call.name = self.scanner.word()
        return self.scanner.expected("a name") if self.call.name.empty() else 0

    cdef int read_constraint(self) except -1 nogil:
        cdef Term argument
        cdef Notes notes
        cdef size_t first_row = self.model.rows.size(), items = self.scanner.items.size()
        self.read_name()
        self.scanner.expect("(")
        self.call.arguments.clear()
        while self.call.arguments.empty() or self.scanner.take(","):
            self.scanner.term(&argument)
            self.call.arguments.push_back(argument)
        self.scanner.expect(")")
        self.read_notes(&notes)
        PREDICATES.lower(self.call)
        if self.model.rows.size() > first_row and self.model.rows.back().defines == NONE:
            self.model.rows[self.model.rows.size() - 1].defines = notes.defines
        self.scanner.items.resize(items)  # its array literals are not needed again
        return 0

    cdef int read_notes(self, Notes* notes) except -1 nogil:
        cdef Term defined
        notes[0] = Notes(False, False, Term(Sort.NUMBER, 0), NONE)
        while self.scanner.take("::"):
            if self.scanner.take_word("defines_var"):
                self.scanner.expect("(")
                self.scanner.term(&defined)
                self.scanner.expect(")")
                notes.defines = defined.payload if defined.sort == Sort.VARIABLE else NONE
            elif self.scanner.take_word("var_is_introduced"):
                notes.introduced = True
            elif self.scanner.take_word("output_var"):
                notes.shown = True
            elif self.scanner.take_word("output_array"):
                notes.shown = True
                self.scanner.expect("(")
                self.scanner.term(&notes.index_sets)
                self.scanner.expect(")")
            elif self.scanner.word().empty() and self.scanner.peek() != c'"':
                self.scanner.expected("an annotation")
            elif self.scanner.peek() == c'(' or self.scanner.peek() == c'"':
                self.scanner.skip_group()
        return 0

    cdef int read_type(self, Type* declared) except -1 nogil:
        declared[0] = Type(Style.INTEGER, False, False, self.scanner.take_word("array"), Term(Sort.NUMBER, 0))
        if declared.is_array:
            self.scanner.skip_group()
            self.scanner.expect("of")
        declared.is_variable = self.scanner.take_word("var")
        if self.scanner.take_word("set"):
            self.scanner.expect("of")
            declared.style = Style.MEMBERS
        if self.scanner.take_word("bool"):
            declared.style = Style.BOOLEAN
        elif self.scanner.take_word("float"):
            declared.is_float = True
        elif not self.scanner.take_word("int"):
            first = self.scanner.peek()
            if first != c'{' and first != c'-' and not c'0' <= first <= c'9':
                self.scanner.expected("a declaration, a constraint or a solve item")
            self.scanner.term(&declared.domain)
            declared.is_float = declared.domain.sort == Sort.FLOAT
            if declared.domain.sort == Sort.NUMBER:
                self.scanner.expected("'..'")
        return 0

    cdef int read_declaration(self) except -1 nogil:
        cdef Type declared
        cdef Notes notes
        cdef Term value
        self.read_type(&declared)
        self.scanner.expect(":")
        self.read_name()
        if declared.is_float and declared.is_variable:
            with gil:
                raise FloatModel(f"{self.scanner.name}:{self.scanner.line}: {text_of(self.call.name)} is a float")
        if self.scanner.names.find(self.call.name) != NONE:
            self.call.reject("declared twice")
        self.read_notes(&notes)
        if declared.is_variable and not declared.is_array and self.scanner.peek() != c'=':
            self.create(&declared, notes.introduced, &value)
        else:
            self.scanner.expect("=")
            self.scanner.term(&value)
            if declared.is_array != (value.sort == Sort.ARRAY):
                self.call.reject("its value is not of its type")
            if declared.is_variable:
                self.conform(&declared, value)
        self.scanner.declare(self.call.name, value)
        if declared.is_variable and self.own_names.size() < MOST_NAMES:
            if self.call.name.rfind(string_view("X_INTRODUCED"), 0) != 0:
                self.own_names.push_back(self.call.name)
        return self.show(declared.style, value, notes.index_sets) if notes.shown else 0

    cdef int create(self, Type* declared, bint introduced, Term* value) except -1 nogil:
        cdef Members members
        if declared.style != Style.MEMBERS:
            value[0] = Term(Sort.VARIABLE, self.model.new_variable(-UNBOUNDED, UNBOUNDED))
            self.model.introduced[value.payload] = introduced
            return self.conform(declared, value[0])
        if declared.domain.sort != Sort.SET:
            self.call.reject("a set variable needs a finite universe")
        self.call.as_members(declared.domain, members)
        for i in range(members.size()):
            members[i].var = self.model.new_variable(0, 1)
            self.model.introduced[members[i].var] = introduced
        value[0] = Term(Sort.SET_VARIABLE, self.call.set_variables.size())
        self.call.set_variables.push_back(members)
        return 0

    cdef int conform(self, Type* declared, Term value) except -1 nogil:
        """A declared domain also binds a variable that is given as another one."""
        cdef vector[Interval] runs
        if value.sort == Sort.ARRAY:
            array = self.scanner.arrays[value.payload]
            for i in range(array.count):
                self.conform(declared, self.scanner.items[array.first + i])
        elif declared.style == Style.BOOLEAN:
            self.model.restrict(self.call.as_variable(value), 0, 1)
        elif declared.domain.sort == Sort.SET and declared.style == Style.INTEGER:
            self.call.runs(declared.domain, runs)
            self.model.intersect(self.call.as_variable(value), runs)
        elif declared.domain.sort == Sort.SET:
            name, self.call.name = self.call.name, string_view("set_subset")
            self.call.arguments.assign(1, value)
            self.call.arguments.push_back(declared.domain)
            PREDICATES.lower(self.call)
            self.call.name = name
        return 0

    cdef int show(self, Style style, Term value, Term index_sets) except -1 nogil:
        cdef string* text = &self.output.text
        cdef Grid grid
        cdef double size = 1
        text.append(self.call.name.data(), self.call.name.size()).append(" = ")
        if value.sort != Sort.ARRAY:
            self.show_scalar(style, value)
            text.append(";\n")
            return 0
        if index_sets.sort != Sort.ARRAY:
            self.call.reject("an array is shown with output_array")
        dimensions, array = self.scanner.arrays[index_sets.payload], self.scanner.arrays[value.payload]
        text.append("array").append(to_string(dimensions.count)).append("d(")
        for i in range(dimensions.count):
            index_set = self.scanner.items[dimensions.first + i]
            if index_set.sort != Sort.SET:
                self.call.reject("output_array needs ranges")
            span = self.scanner.sets[index_set.payload]
            run = self.scanner.runs[span.first] if span.count else Interval(1, 0)
            text.append(to_string(run.low)).append("..").append(to_string(run.high)).append(", ")
            grid.indices.push_back(run)
            size *= <double>(<Wide>run.high - run.low + 1)
        text.append("[")
        for i in range(array.count):
            text.append(<const char*>", " if i else <const char*>"")
            self.show_scalar(style, self.scanner.items[array.first + i])
            if style != Style.MEMBERS:
                grid.cells.push_back(self.output.settings.back().var)
        text.append("]);\n")
        if 0 < size == grid.cells.size():
            self.model.grids.push_back(grid)
        return 0

    cdef int show_scalar(self, Style style, Term value) except -1 nogil:
        cdef Members members
        if style == Style.MEMBERS:
            self.call.as_members(value, members)
            self.output.add_set(members)
        else:
            self.output.add_scalar(style, self.call.as_variable(value))
        return 0

    cdef int read_solve(self) except -1:
        cdef Term objective
        self.call.name = string_view("solve")
        self.model.line = self.scanner.line
        pieces = []
        while self.scanner.take("::"):
            pieces.append("::")
            self.read_annotation(pieces)
        self.annotations = " ".join(pieces)
        self.maximises = self.scanner.take_word("maximize")
        if self.maximises or self.scanner.take_word("minimize"):
            self.scanner.term(&objective)
            self.model.cost = goal = self.call.as_variable(objective)
            if self.maximises:
                self.model.cost = self.model.new_variable(-UNBOUNDED, UNBOUNDED)
                self.model.relate(Kind.EQUAL, 1, goal, 1, self.model.cost, 0, TRUE).defines = self.model.cost
        elif not self.scanner.take_word("satisfy"):
            self.scanner.expected("satisfy, minimize or maximize")
        self.scanner.expect(";")
        self.scanner.peek()
        return self.scanner.expected("the end of the file") if self.scanner.at != self.scanner.end else 0

    cdef int read_annotation(self, list pieces) except -1:
        """Splits one annotation into tokens for the grammar, with each FlatZinc value as a single token."""
        cdef Value depth = 0
        cdef Term value
        while True:
            first = self.scanner.peek()
            if self.at_value():
                self.scanner.term(&value)
                pieces.append(f"${self.annotation_values.size()}")
                self.annotation_values.push_back(value)
            elif first == c'"':
                self.scanner.skip_group()
                pieces.append("string")
            elif first in b"()[],":
                depth += (first in b"([") - (first in b")]")
                self.scanner.at += 1
                pieces.append(chr(first))
            else:
                self.read_name()
                pieces.append(text_of(self.call.name))
            if depth <= 0 and self.scanner.peek() != c'(':
                return 0

    cdef bint at_value(self):
        """Whether a literal or a declared name comes next, or an array that starts with one."""
        cdef const char* start = self.scanner.at
        cdef int line = self.scanner.line
        cdef bint in_array = self.scanner.take("[")
        first = self.scanner.peek()
        known = self.scanner.names.find(self.scanner.word())
        found = first in b"{-0123456789" or known != NONE and self.scanner.peek() != c'('
        if in_array and known != NONE and self.scanner.meanings[known].sort == Sort.ARRAY:
            found = self.scanner.peek() == c'['
        self.scanner.at, self.scanner.line = start, line
        return found
