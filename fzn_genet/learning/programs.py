"""Genetic programming's operators, on rules in postfix form, where a subtree is a slice."""

from random import Random

from fzn_genet.profile.rules import Program
from fzn_genet.search.dispatching import ARITIES, TERMINALS

LONGEST = 41  # steps, which keeps a rule readable
FUNCTIONS = [name for name, arity in ARITIES.items() for _ in range(arity**2)]
PAIRINGS = [name for name, arity in ARITIES.items() if arity == 2]
MUTATION = 0.3
REFINEMENT = 0.5  # of all offspring differ from the mother by one number or one weighted term


def number(random: Random) -> float:
    return float(f"{10 ** random.gauss(0, 0.8):.1g}")


def grow(depth: int, random: Random) -> Program:
    if depth == 0 or random.random() < 0.2:
        return [number(random) if random.random() < 0.15 else random.choice(TERMINALS)]
    function = random.choice(FUNCTIONS)
    return [*(step for _ in range(ARITIES[function]) for step in grow(depth - 1, random)), function]


def subtree(program: Program, last: int) -> slice:
    first, missing = last + 1, 1
    while missing:
        first -= 1
        missing += ARITIES.get(program[first], 0) - 1  # type: ignore[arg-type]
    return slice(first, last + 1)


def grafted(program: Program, place: slice, graft: Program) -> Program:
    return program[: place.start] + graft + program[place.stop :]


def offspring(mother: Program, father: Program, random: Random) -> Program:
    while True:
        child = refined(mother, random) if random.random() < REFINEMENT else crossed(mother, father, random)
        if len(child) <= LONGEST:
            return child


def crossed(mother: Program, father: Program, random: Random) -> Program:
    """A subtree of the mother gives way to one of the father's or a new one, or is combined with that."""
    place = subtree(mother, random.randrange(len(mother)))
    is_new = random.random() < MUTATION
    graft = grow(random.randrange(3), random) if is_new else father[subtree(father, random.randrange(len(father)))]
    if random.random() < 0.3:
        graft = [*mother[place], *graft, random.choice(PAIRINGS)]
    return grafted(mother, place, graft)


def refined(mother: Program, random: Random) -> Program:
    place = subtree(mother, random.randrange(len(mother)) if random.random() < 0.7 else len(mother) - 1)
    match mother[place]:
        case [float(old)] if random.random() < 0.8:
            return grafted(mother, place, [float(f"{old * random.lognormvariate(0, 0.5):.2g}")])
        case part if random.random() < 0.3:
            return grafted(mother, place, [*part, number(random), "*"])
        case part:
            term: Program = [number(random), random.choice(TERMINALS), "*"]
            return grafted(mother, place, [*part, *term, random.choice("+-")])


def prunings(program: Program) -> list[Program]:
    """Each has one function replaced by one of its arguments."""
    found = []
    for last, step in enumerate(program):
        whole, end = subtree(program, last), last
        for _ in range(ARITIES.get(step, 0)):  # type: ignore[arg-type]
            argument = subtree(program, end - 1)
            found.append(grafted(program, whole, program[argument]))
            end = argument.start
    return sorted(found, key=len)
