"""Takes FlatZinc's words, numbers, sets and arrays straight from the bytes of a file."""
from cython cimport final
from libc.string cimport strlen, strncmp

from fzn_genet.core.types cimport NONE, UNBOUNDED, Wide
from fzn_genet.model.domains cimport runs_of

from fzn_genet.core.errors import GenetError


cdef inline bint is_digit(char c) noexcept nogil:
    return c'0' <= c <= c'9'


cdef inline bint is_letter(char c) noexcept nogil:
    """MiniZinc also allows letters of other scripts, whose UTF-8 bytes have the top bit set."""
    return c'a' <= c | 32 <= c'z' or c == c'_' or c & 128


cdef inline int digit_value(char c) noexcept nogil:
    return c - c'0' if is_digit(c) else (c | 32) - c'a' + 10 if c'a' <= c | 32 <= c'f' else 99


@final
cdef class Scanner:
    """The source ends in a zero byte, as all `bytes` do, and every loop stops there."""

    def __init__(self, bytes source, str name):
        self.source, self.name, self.line = source, name, 1
        self.at = source
        self.end = self.at + len(source)
        self.take(b"\xEF\xBB\xBF")  # a byte-order mark
        self.names = Names()
        self.declare(string_view("false"), Term(NUMBER, 0))
        self.declare(string_view("true"), Term(NUMBER, 1))

    cdef void declare(self, string_view name, Term meaning) noexcept nogil:
        self.names.add(name)
        self.meanings.push_back(meaning)

    cdef int fail(self, str message) except -1:
        raise GenetError(f"{self.name}:{self.line}: {message}")

    cdef int expected(self, const char* what) except -1 nogil:
        self.peek()
        with gil:
            ahead = self.at[:min(self.end - self.at, 24)].decode(errors="replace").split()
            return self.fail(f"expected {what.decode()}, found {repr(ahead[0]) if ahead else 'the end of the file'}")

    cdef char peek(self) noexcept nogil:
        """The next character that is neither space nor comment."""
        while True:
            if self.at[0] == c'%':
                while self.at < self.end and self.at[0] != c'\n' and self.at[0] != c'\r':
                    self.at += 1
            elif self.at[0] == c' ' or c'\t' <= self.at[0] <= c'\r':
                self.line += self.at[0] == c'\n' or self.at[0] == c'\r' and self.at[1] != c'\n'
                self.at += 1
            else:
                return self.at[0]

    cdef bint take(self, const char* text) noexcept nogil:
        if self.peek() != text[0] or text[1] and strncmp(self.at, text, strlen(text)):
            return False
        self.at += strlen(text)
        return True

    cdef int expect(self, const char* text) except -1 nogil:
        if self.take(text):
            return 0
        with gil:
            return self.expected(b"'%s'" % <bytes>text)

    cdef string_view word(self) noexcept nogil:
        """The next identifier, or an empty view if something else comes next."""
        cdef char first = self.peek()
        cdef const char* start = self.at
        if is_letter(first):
            while is_letter(self.at[0]) or is_digit(self.at[0]):
                self.at += 1
        elif first == c"'":
            self.at += 1
            while self.at[0] and self.at[0] != c"'" and self.at[0] != c'\n':
                self.at += 1
            self.at += self.at[0] == c"'"
        return string_view(start, self.at - start)

    cdef bint take_word(self, const char* text) noexcept nogil:
        if self.peek() != text[0]:
            return False
        word = self.word()
        if word == string_view(text):
            return True
        self.at = word.data()
        return False

    cdef Value integer(self) except? -1 nogil:
        cdef Wide value = 0
        cdef int base = 10
        cdef bint negative = self.peek() == c'-'
        self.at += negative or self.at[0] == c'+'
        if not is_digit(self.at[0]):
            if self.take_word("infinity"):
                return -UNBOUNDED if negative else UNBOUNDED
            self.expected("a number")
        if self.at[0] == c'0' and (self.at[1] == c'x' or self.at[1] == c'o'):
            base = 16 if self.at[1] == c'x' else 8
            self.at += 2
        while digit_value(self.at[0]) < base:
            value = value * base + digit_value(self.at[0])
            self.at += 1
            if value > UNBOUNDED:
                with gil:
                    self.fail("this number does not fit in 64 bits")
        return <Value>(-value if negative else value)

    cdef int term(self, Term* term) except -1 nogil:
        """Reads a literal, a name, or one entry of a named array."""
        cdef char first = self.peek()
        if first == c'[':
            return read_array(self, term)
        if first == c'{':
            return read_set(self, term)
        if is_digit(first) or first == c'-' or first == c'+':
            return read_number_or_range(self, term)
        word = self.word()
        if word.empty():
            self.expected("a value")
        known = self.names.find(word)
        if known == NONE:
            with gil:
                self.fail(f"'{text_of(word)}' is not declared")
        term[0] = self.meanings[known]
        if term.sort == ARRAY and self.take("["):
            array, index = self.arrays[term.payload], self.integer()
            if not 1 <= index <= array.count:
                with gil:
                    self.fail(f"'{text_of(word)}' has no entry {index}")
            term[0] = self.items[array.first + index - 1]
            self.expect("]")
        return 0

    cdef int skip_group(self) except -1 nogil:
        """Passes over a string, or over brackets and all that they hold."""
        cdef Value depth = 0
        while True:
            c = self.peek()
            if c == 0:
                self.expected("a closing bracket")
            self.at += 1
            if c == c'"':
                while self.at[0] and self.at[0] != c'"':
                    self.at += 2 if self.at[0] == c'\\' and self.at[1] else 1
                self.expect('"')
            depth += (c == c'(' or c == c'[' or c == c'{') - (c == c')' or c == c']' or c == c'}')
            if depth <= 0:
                return 0

    cdef Term close_array(self, int first) noexcept nogil:
        self.arrays.push_back(Span(first, self.items.size() - first))
        return Term(ARRAY, self.arrays.size() - 1)


cdef bint skip_float(Scanner scanner) noexcept nogil:
    cdef bint negative = scanner.peek() == c'-'
    cdef const char* at = scanner.at + negative
    while is_digit(at[0]):
        at += 1
    if not (at[0] == c'.' and is_digit(at[1]) or at[0] | 32 == c'e'):
        return False
    while is_digit(at[0]) or at[0] == c'.' or at[0] | 32 == c'e' or at[0] == c'-' or at[0] == c'+':
        at += 1
    scanner.at = at
    return True


cdef int read_number_or_range(Scanner scanner, Term* term) except -1 nogil:
    term[0] = Term(FLOAT, 0)
    if skip_float(scanner):
        return 0
    term[0] = Term(NUMBER, scanner.integer())
    if scanner.take(".."):
        run = Interval(term.payload, scanner.integer())
        term[0] = Term(SET, scanner.sets.size())
        scanner.sets.push_back(Span(scanner.runs.size(), run.low <= run.high))
        scanner.runs.push_back(run)
    return 0


cdef int read_set(Scanner scanner, Term* term) except -1 nogil:
    cdef vector[Value] values
    cdef vector[Interval] runs
    term[0] = Term(SET, scanner.sets.size())
    scanner.expect("{")
    while not scanner.take("}"):
        if skip_float(scanner):
            term.sort = FLOAT
        else:
            values.push_back(scanner.integer())
        if scanner.peek() != c'}':
            scanner.expect(",")
    runs_of(values, runs)
    scanner.sets.push_back(Span(scanner.runs.size(), runs.size()))
    scanner.runs.insert(scanner.runs.end(), runs.begin(), runs.end())
    return 0


cdef int read_array(Scanner scanner, Term* term) except -1 nogil:
    cdef int first = scanner.items.size()
    cdef Term item
    scanner.expect("[")
    while not scanner.take("]"):
        item.sort = ARRAY
        if scanner.peek() != c'[':
            scanner.term(&item)
        if item.sort == ARRAY:
            with gil:
                scanner.fail("an array cannot hold arrays")
        scanner.items.push_back(item)
        if scanner.peek() != c']':
            scanner.expect(",")
    term[0] = scanner.close_array(first)
    return 0
