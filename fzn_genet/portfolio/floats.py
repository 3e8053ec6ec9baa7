"""A model with float variables goes to a delegate as it stands. Our checker has no floats, so that is trusted."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic

from fzn_genet.core.options import Settings
from fzn_genet.delegate.backend import Answers, Backend
from fzn_genet.delegate.children import Children
from fzn_genet.delegate.transcript import Declaration, Transcript, code_of
from fzn_genet.portfolio.run import Figures, Printable, Verdict


@dataclass(frozen=True)
class Printed:
    block: bytes

    def text(self) -> bytes:
        return self.block


class FloatSolving:
    def __init__(
        self, source: bytes, settings: Settings, announce: Callable[[Printable], None], children: Children
    ) -> None:
        self.settings, self.announce, self.children = settings, announce, children
        self.backend = Backend(settings.delegate or "gecode", settings)
        self.transcript, self.answers = Transcript(code_of(source), settings), Answers()
        self.optimises = self.transcript.optimises
        self.search_began: float | None = monotonic()
        self.count = 0

    def run(self) -> Verdict:
        lines = [output_line(each) for each in self.transcript.declarations if each.is_shown]
        path = self.children.write("model.mzn", self.transcript.text([f"output [{', '.join(lines)}]"]))
        command = [*self.backend.driver, *self.backend.flags(self.optimises), str(path)]
        for solutions in self.answers.read(self.children.run(self.backend.name, command)):
            for solution in solutions:
                self.count += 1
                self.announce(Printed(solution))
                if not self.optimises and self.count == self.settings.solution_limit:
                    return Verdict.ENOUGH
        if self.answers.is_complete:
            return Verdict.proved(has_solution=self.count > 0, optimises=self.optimises)
        return Verdict.ENOUGH if self.count and not self.optimises else Verdict.STUCK

    def stop(self) -> None:
        self.children.stop()

    def summary(self) -> list[str]:
        return [f"{self.backend.name} solved this model, because it has float variables"]

    def statistics(self) -> Figures:
        return {"nSolutions": self.count, **self.answers.statistics}


def output_line(declaration: Declaration) -> str:
    """The MiniZinc expressions that print a variable or an array as a FlatZinc solver would."""
    before, after = f"{declaration.own_name} = ", ";\n"
    if index_sets := re.search(r"output_array\s*\(\s*\[([^\]]*)\]", declaration.notes):
        before, after = f"{before}array{index_sets[1].count(',') + 1}d({index_sets[1]}, ", ");\n"
    return f"{json.dumps(before, ensure_ascii=False)}, show({declaration.name}), {json.dumps(after)}"
