"""One constraint item with typed access to its arguments, and the table that says how to turn it into rows."""
from cython cimport final

from fzn_genet.core.types cimport NONE, Wide
from fzn_genet.flatzinc.scanner cimport Sort, text_of
from fzn_genet.model.model cimport TRUE, Kind

cdef enum Form:
    PLAIN
    REIFIABLE  # an extra last argument is the relation's truth
    IMPLIED  # an extra last argument implies the relation


@final
cdef class Call:
    def __init__(self, Scanner scanner, Model model):
        self.scanner, self.model = scanner, model

    cdef int reject(self, const char* reason) except -1 nogil:
        with gil:
            return self.scanner.fail(f"{text_of(self.name)}: {reason.decode()}")

    cdef Var as_variable(self, Term term) except -1 nogil:
        if term.sort == Sort.NUMBER:
            return self.model.constant(term.payload)
        if term.sort == Sort.FLOAT:
            self.reject("floats are not supported")
        if term.sort != Sort.VARIABLE:
            self.reject("expected an integer or a Boolean")
        return term.payload

    cdef int as_members(self, Term term, Members& members) except -1 nogil:
        cdef vector[Interval] runs
        members.clear()
        if term.sort == Sort.SET_VARIABLE:
            members.assign(self.set_variables[term.payload].begin(), self.set_variables[term.payload].end())
            return 0
        self.runs(term, runs)
        for run in runs:
            if <Wide>run.high - run.low + members.size() >= LARGEST_UNIVERSE:
                self.reject("a set that meets a set variable can have at most 10,000,000 values")
            for offset in range(run.high - run.low + 1):
                members.push_back(Setting(TRUE, run.low + offset))
        return 0

    cdef Var variable(self, int position) except -1 nogil:
        return self.as_variable(self.arguments[position])

    cdef Var boolean(self, int position) except -1 nogil:
        var = self.variable(position)
        if not self.model.is_boolean(var):
            self.reject("expected a Boolean")
        return var

    cdef Value number(self, int position) except? -1 nogil:
        var = self.variable(position)
        if not self.model.is_fixed(var):
            self.reject("expected a constant")
        return self.model.low[var]

    cdef int length(self, int position) except -1 nogil:
        if self.arguments[position].sort != Sort.ARRAY:
            self.reject("expected an array")
        return self.scanner.arrays[self.arguments[position].payload].count

    cdef Term item(self, int position, int index) noexcept nogil:
        return self.scanner.items[self.scanner.arrays[self.arguments[position].payload].first + index]

    cdef int variables(self, int position, vector[Var]& variables) except -1 nogil:
        variables.clear()
        for index in range(self.length(position)):
            variables.push_back(self.as_variable(self.item(position, index)))
        return variables.size()

    cdef int booleans(self, int position, vector[Var]& booleans) except -1 nogil:
        self.variables(position, booleans)
        for var in booleans:
            if not self.model.is_boolean(var):
                self.reject("expected an array of Booleans")
        return booleans.size()

    cdef int numbers(self, int position, vector[Value]& numbers) except -1 nogil:
        """Appends the array's entries."""
        cdef int count = self.length(position)
        for index in range(count):
            if self.item(position, index).sort != Sort.NUMBER:
                self.reject("expected an array of integer constants")
            numbers.push_back(self.item(position, index).payload)
        return count

    cdef int runs(self, Term term, vector[Interval]& runs) except -1 nogil:
        if term.sort != Sort.SET:
            self.reject("expected a constant set of integers")
        span = self.scanner.sets[term.payload]
        runs.assign(self.scanner.runs.begin() + span.first, self.scanner.runs.begin() + span.first + span.count)
        return 0

    cdef int put_variables(self, int position, int length=NONE) except -1 nogil:
        cdef int count = self.length(position)
        if length != NONE and count != length:
            self.reject("its arrays differ in length")
        for index in range(count):
            self.model.put(self.as_variable(self.item(position, index)))
        return count

    cdef int put_runs(self, int position) except -1 nogil:
        cdef vector[Interval] runs
        self.runs(self.arguments[position], runs)
        for run in runs:
            self.model.put_number(run.low)
            self.model.put_number(run.high)
        return 0

    cdef int share_table(self, int position) except -1 nogil:
        """Gives the last row a constant array as its data, stored once however many rows use it."""
        cdef int count = self.length(position)
        array = self.arguments[position].payload
        if not self.tables.count(array):
            self.tables[array] = Span(self.model.numbers.size(), count)
            self.numbers(position, self.model.numbers)
            self.model.staged_start = self.model.numbers.size()
        row = &self.model.rows.back()
        row.start, row.size = self.tables[array].first, count
        return 0

    cdef Var negated_truth(self) noexcept nogil:
        """A Boolean for the opposite relation, from which `truth` follows."""
        if self.model.is_fixed(self.truth):
            return self.model.negation(self.truth)
        opposite = self.model.new_variable(0, 1)
        self.model.relate(Kind.EQUAL, 1, self.truth, 1, opposite, 1, TRUE).defines = self.truth
        return opposite


@final
cdef class Predicates:
    def __init__(self):
        self.names, self.index = [], Names()

    cdef void add(self, str names, Lowering lowering, int arity, int variant=0, bint reifiable=False):
        cdef bytes key
        forms = {"": REIFIABLE, "_reif": REIFIABLE, "_imp": IMPLIED} if reifiable else {"": PLAIN}
        for name in names.split():
            for suffix, form in forms.items():
                key = (name + suffix).encode()
                self.index.add(string_view(<const char*>key))
                self.names.append(key)
                self.lowerings.push_back(lowering)
                self.arities.push_back(arity)
                self.variants.push_back(variant)
                self.forms.push_back(form)

    cdef int lower(self, Call call) except -1 nogil:
        entry = self.index.find(call.name)
        if entry == NONE:
            if call.name.find(string_view("float"), 0) < call.name.size():
                call.reject("floats are not supported")
            call.reject("unknown predicate; compile the model again with `minizinc --solver genet`")
        call.used.resize(self.arities.size())
        call.used[entry] = True
        arity, form = self.arities[entry], self.forms[entry]
        call.variant, call.truth = self.variants[entry], TRUE
        if form != PLAIN and call.arguments.size() == arity + 1:
            call.truth = call.boolean(arity)
            if form == IMPLIED:
                condition, call.truth = call.truth, call.model.new_variable(0, 1)
                call.model.relate(Kind.AT_MOST, 1, condition, -1, call.truth, 0, TRUE)
        elif call.arguments.size() != arity:
            call.reject("wrong number of arguments")
        return self.lowerings[entry](call)
