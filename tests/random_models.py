"""Small random FlatZinc models, and their solutions by brute force."""

import re
from dataclasses import dataclass
from itertools import combinations
from math import prod

from catalogue import CATALOGUE

LARGEST_SPACE = 3000


@dataclass(frozen=True)
class Variable:
    name: str
    declaration: str
    values: tuple


def text(value):
    if isinstance(value, Variable):
        return value.name
    if isinstance(value, list):
        return f"[{','.join(map(text, value))}]"
    if isinstance(value, frozenset):
        return f"{{{','.join(map(str, sorted(value)))}}}"
    return str(value).lower()


def resolve(argument, values):
    if isinstance(argument, list):
        return [resolve(item, values) for item in argument]
    return values[argument.name] if isinstance(argument, Variable) else argument


def variables_in(argument):
    if isinstance(argument, list):
        return {variable for item in argument for variable in variables_in(item)}
    return {argument} if isinstance(argument, Variable) else set()


class Picker:
    """Hands out arguments: new variables while brute force can afford them, else old ones or constants."""

    def __init__(self, random, reuse, extreme):
        self.random, self.reuse, self.extreme, self.variables = random, reuse, extreme, []

    def variable(self, prefix, declaration, values):
        old = [variable for variable in self.variables if variable.name[0] == prefix]
        affordable = prod(len(variable.values) for variable in self.variables) * len(values) <= LARGEST_SPACE
        if self.random.random() < 0.1 or not (old or affordable):
            return self.random.choice(values)
        if old and (not affordable or self.random.random() < self.reuse):
            return self.random.choice(old)
        self.variables.append(Variable(f"{prefix}{len(self.variables)}", declaration, tuple(values)))
        return self.variables[-1]

    def number(self, low, high):
        return self.random.randint(low, high)

    def int(self):
        low = self.random.choice([-3, -1, 0, 0, 0, 1, 1])
        values = list(range(low, low + self.number(2, 5) + (low < 0)))
        if self.random.random() < 0.3:
            values.pop(self.number(0, len(values) - 1))
        if self.extreme and self.random.random() < 0.3:
            values.append(self.random.choice([70, -300, 5000, 2**31, -(2**33), 2**40]))
        return self.variable("i", text(frozenset(values)), values)

    def size(self, most=2):
        return self.int() if self.random.random() < 0.25 else self.number(0, most)

    def bool(self):
        return self.variable("b", "bool", [False, True])

    def constant_set(self):
        return frozenset(value for value in range(-1, 5) if self.random.random() < 0.5)

    def set(self):
        if self.random.random() < 0.25:
            return self.constant_set()
        universe = self.random.sample(range(4), self.number(0, 3))
        subsets = [frozenset(chosen) for size in range(4) for chosen in combinations(universe, size)]
        return self.variable("s", f"set of {text(frozenset(universe))}", subsets)

    def numbers(self, count, low, high):
        return [self.number(low, high) for _ in range(count)]

    def ints(self, count):
        return [self.int() for _ in range(count)]

    def sizes(self, count):
        return [self.size() for _ in range(count)]

    def bools(self, count):
        return [self.bool() for _ in range(count)]


class RandomModel:
    """Calls that would leave no solution are mostly drawn again, so that most models have some."""

    def __init__(self, random, names=None, optimises=False, extreme=False):
        picker = Picker(random, 0.15 if names else 0.5, extreme)
        self.calls, self.assignments = [], [{}]
        for name in names or random.choices(sorted(CATALOGUE), k=random.randint(1, 6)):
            for _ in range(6):
                if self.try_call(picker, name, random.random() < 0.03):
                    break
        self.variables = picker.variables
        self.terms = {v: random.randint(-3, 3) for v in self.variables if v.name[0] == "i"} if optimises else None
        self.sense = random.choice(["minimize", "maximize"])
        self.random = random

    def try_call(self, picker, name, may_fail):
        known = len(picker.variables)
        draw, meaning = CATALOGUE[name]
        arguments, assignments = draw(picker), self.assignments
        for variable in picker.variables[known:]:
            assignments = [values | {variable.name: value} for values in assignments for value in variable.values]
        assignments = [values for values in assignments if meaning(*resolve(arguments, values))]
        if not assignments and not may_fail:
            del picker.variables[known:]
            return False
        self.calls.append((name, arguments))
        self.assignments = assignments
        return True

    def objective(self, values):
        return sum(coefficient * values[variable.name] for variable, coefficient in self.terms.items())

    def optimum(self):
        return (min if self.sense == "minimize" else max)(map(self.objective, self.assignments), default=None)

    def flatzinc(self):
        lines = [f"var {variable.declaration}: {variable.name} :: output_var;" for variable in self.variables]
        lines += ["var int: objective;"] * (self.terms is not None)
        for name, arguments in self.calls:
            candidates = sorted(variable.name for variable in variables_in(arguments))
            hint = (
                f" :: defines_var({self.random.choice(candidates)})"
                if candidates and self.random.random() < 0.5
                else ""
            )
            lines.append(f"constraint {name}({','.join(map(text, arguments))}){hint};")
        goal = "satisfy"
        if self.terms is not None:
            names = ",".join([*(variable.name for variable in self.terms), "objective"])
            lines.append(f"constraint int_lin_eq({text([*self.terms.values(), -1])},[{names}],0);")
            goal = f"{self.sense} objective"
        searched = text([variable for variable in self.variables if variable.name[0] == "i"])
        select = self.random.choice(["input_order", "first_fail", "smallest", "largest", "dom_w_deg"])
        choose = self.random.choice(["min", "max", "split", "reverse_split", "median", "random"])
        annotation = f":: int_search({searched},{select},indomain_{choose},complete)" * self.random.randint(0, 1)
        return "\n".join([*lines, f"solve {annotation} {goal};\n"])


def parse_solution(printed):
    def value_of(word):
        if word.startswith("{"):
            return frozenset(int(item) for item in word[1:-1].split(",") if item)
        return word == "true" if word.isalpha() else int(word)

    return {name: value_of(word) for name, word in re.findall(r"(\w+) = (.*);", printed.decode())}


def as_set(assignments):
    return {frozenset(values.items()) for values in assignments}
