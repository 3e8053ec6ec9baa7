"""Ties a delegate's variables to those of the presolved model: domains go one way, and solutions come back."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from fzn_genet.delegate.backend import Backend
from fzn_genet.delegate.builtins import keepers, splice, split_builtins
from fzn_genet.delegate.children import Children
from fzn_genet.delegate.transcript import Declaration, Transcript, code_of
from fzn_genet.flatzinc.items import Items
from fzn_genet.model.model import Assignment, Model
from fzn_genet.presolve.limits import largest_number, largest_sum

type Image = tuple[int, int, int]  # a variable as (base, scale, offset) over the presolved model
PRINTED = re.compile(rb"\] of var (int|bool): (\w+)\s*::\s*output_array")
MOST_RUNS = 1000  # in a domain that is passed on with its holes


@dataclass(frozen=True)
class Link:
    expression: str
    base: int
    scale: int
    offset: int


class Handover:
    def __init__(self, source: bytes, backend: Backend, model: Model, image: Callable[[int], Image]) -> None:
        code = code_of(source)
        items = Items(code.encode(), "the hand-over")
        rest, self.builtins = split_builtins(code) if backend.executable else (code, [])
        self.transcript, self.backend, self.model = Transcript(rest, backend.settings), backend, model
        self.is_in_range = largest_number(items.model) <= backend.largest_value
        self.is_in_range &= largest_sum(model) <= backend.largest_sum
        self.domains: list[str] = []
        self.links: dict[str, list[Link]] = {"int": [], "bool": []}
        self.head = self.annotations = self.goal = b""
        variables = [each for each in self.transcript.declarations if each.type.startswith("var") and not each.value]
        shown = {image(var)[0] for var in [*items.model.output_variables, max(items.model.cost, 0)]}
        linked = set()
        for declaration in variables:
            for sort, expression, var in scalars(declaration, items):
                link = Link(expression, *image(var))
                self.narrow(link, items.model.domain(var))
                is_wanted = "is_defined_var" not in declaration.notes or link.base in shown
                if is_wanted and link.scale and link.base not in linked:
                    linked.add(link.base)
                    self.links[sort].append(link)

    @property
    def variables(self) -> list[int]:
        """Those that the delegate prints. The rest follow from them."""
        return [link.base for links in self.links.values() for link in links]

    @property
    def has_search(self) -> bool:
        return re.search(rb"(int|bool)_search\(", self.annotations) is not None

    def narrow(self, link: Link, declared: list[tuple[int, int]]) -> None:
        images = ([link.scale * end + link.offset for end in run] for run in self.model.domain(link.base))
        runs = sorted((min(ends), max(ends)) for ends in images)
        limit = self.backend.largest_value
        self.is_in_range &= max(-runs[0][0], runs[-1][1]) <= limit
        if runs != declared:
            runs = [(max(low, -limit), min(high, limit)) for low, high in runs]
            runs = runs if len(runs) <= MOST_RUNS else [(runs[0][0], runs[-1][1])]
            values = " union ".join(f"({low}..{high})" for low, high in runs)
            self.domains.append(f"constraint ({link.expression}) in {values}")

    def compile(self, children: Children, *, obeys_symmetry: bool) -> None:
        """Has MiniZinc make the delegate's own FlatZinc, and takes that apart at its solve item."""
        extras, searches = [*self.domains, "output [show(genet_int), show(genet_bool)]"], []
        for sort, links in self.links.items():
            entries = ", ".join(link.expression for link in links)
            extras.append(f"array[1..{len(links)}] of var {sort}: genet_{sort}")
            extras.append(f"constraint genet_{sort} = [{entries}]")
            searches += [f"{sort}_search(genet_{sort}, input_order, indomain_min, complete)"] * bool(links)
        extras += keepers(self.transcript.declarations) if self.builtins else []
        decisions = f"seq_search([{', '.join(searches)}])" if searches else ""
        text = self.transcript.text(extras, obeys_symmetry=obeys_symmetry, decisions=decisions)
        if self.backend.name == "chuffed":  # it aborts on these
            text = re.sub(rb"\bindomain_(random|interval)\b", b"indomain_min", text)
        source, target = children.write("model.mzn", text), children.write("compiled.fzn")
        command = [*self.backend.driver, "-c", "--no-output-ozn", "--fzn", str(target), str(source)]
        for _ in children.run(f"compiling for {self.backend.name}", command):
            pass
        self.head, _, solve = (b"\n" + target.read_bytes()).rpartition(b"\nsolve")
        if self.builtins:
            self.head = splice(self.head.decode(), self.transcript.declarations, self.builtins).encode()
        printed = {sort.decode() for sort, _ in PRINTED.findall(self.head)}  # an array that MiniZinc has fixed is gone
        self.links = {sort: links if sort in printed else [] for sort, links in self.links.items()}
        self.annotations, *goal = re.split(rb"\b(?=satisfy|minimize|maximize)", solve)
        self.goal = b"".join(goal)

    def flatzinc(self, low: int | None, high: int | None, start: Assignment | None) -> Iterator[bytes]:
        """With the cost between these bounds, and a warm start for a solver that takes one."""
        yield self.head
        if goal := re.prefixmatch(rb"(minimize|maximize)\s*([^;]+)", self.goal):
            sign = 1 if goal[1] == b"minimize" else -1
            for side, bound in ((-1, low), (1, high)):
                if bound is not None and abs(bound) <= self.backend.largest_value:
                    yield b"\nconstraint int_lin_le([%d],[%s],%d);" % (side * sign, goal[2], side * bound)
        annotations = [each.strip() for each in self.annotations.split(b"::")[1:]]
        if start and self.backend.name == "chuffed":  # beside the search and not first in it, the hint may be lost
            searches = [each for each in annotations if b"_search(" in each]
            annotations = [each for each in annotations if each not in searches]
            annotations.append(b"seq_search([%s])" % b",".join([*self.warm_starts(start), *searches]))
        yield b"\nsolve %s %s" % (b"".join(b":: %s " % each for each in annotations), self.goal)

    def warm_starts(self, start: Assignment) -> Iterator[bytes]:
        for sort, name in PRINTED.findall(self.head):
            values = [link.scale * start[link.base] + link.offset for link in self.links[sort.decode()]]
            text = str(values if sort == b"int" else list(map(bool, values))).lower()
            yield b"warm_start_%s(%s,%s)" % (sort, name, text.encode())

    def read(self, solution: bytes) -> list[int]:
        """The values of `variables`. MiniZinc may rename the two arrays, so they are told apart by what they hold."""
        printed: dict[str, list[int]] = {"int": [], "bool": []}
        for entries in re.findall(rb"\[([^\]]+)\]", solution):
            digits = entries.replace(b"true", b"1").replace(b"false", b"0")
            printed["int" if digits == entries else "bool"] = list(map(int, digits.split(b",")))
        pairs = (pair for sort in printed for pair in zip(printed[sort], self.links[sort], strict=True))
        return [(value - link.offset) // link.scale for value, link in pairs]


def scalars(declaration: Declaration, items: Items) -> Iterator[tuple[str, str, int]]:
    """The sort, the MiniZinc expression and the model variable of each number or Boolean that a variable stands for."""
    found = items.variable(declaration.name.encode())
    if isinstance(found, int):
        yield declaration.sort, declaration.name, found
    else:
        yield from (("bool", f"{member} in {declaration.name}", var) for member, var in found.items())
