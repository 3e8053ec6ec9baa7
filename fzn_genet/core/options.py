"""The solver's options, declared once for the command line, the IDE, the tuner and the reference page."""

from dataclasses import dataclass, field, fields
from typing import Any

TREE_SEARCHES = "complete gecode chuffed"


@dataclass(frozen=True)
class Option:
    name: str
    help: str
    values: tuple[str, ...] = ()  # the first is the default; an option with none takes any text
    searches: frozenset[str] = frozenset()  # that heed it; none for all

    @property
    def key(self) -> str:
        return self.name.replace("_", "-")

    @property
    def flag(self) -> str:
        return f"--{self.key}"

    @property
    def default(self) -> str:
        return self.values[0] if self.values else ""


def option(values: str, help: str, searches: str = "") -> Any:
    metadata = {"help": help, "values": tuple(values.split()), "searches": frozenset(searches.split())}
    return field(default=values.partition(" ")[0], metadata=metadata)


@dataclass(frozen=True)
class Settings:
    profile: str = option("", "Apply what was learned for this model, from this file")
    delegate: str = option("", "Search with gecode, chuffed or another installed solver; none for Genet's own engines")
    engine: str = option(
        "auto egenet complete gomea", "Local search, clause learning, both together, or optimal mixing", "genet"
    )
    preprocess: str = option("auto none bounds ac sac-bounds sac", "The consistency to enforce before search")
    ordering: str = option(
        "auto random fixed mwo mdpo meio mio ffp sfp", "The order in which EGENET repairs variables", "egenet"
    )
    lcc: str = option("off on", "Lazy constraint consistency: EGENET removes values that have no support", "egenet")
    linkage: str = option("tree graph random univariate", "Which variables GOMEA mixes together", "gomea")
    variable_choice: str = option(
        "model input_order first_fail dom_w_deg smallest largest", "Which variable to branch on", TREE_SEARCHES
    )
    value_choice: str = option("model min max split median random", "Which value to try first", TREE_SEARCHES)
    activity: str = option(
        "mixed off only", "Branch by conflict activity in turn with that search, never, or always", "complete chuffed"
    )
    propagation: str = option("model bounds domain", "How strongly a delegate propagates globals", "gecode chuffed")
    restarts: str = option("usual fast slow", "A delegate's own restarts, or short or long Luby ones", "gecode chuffed")
    phase_saving: str = option("off on", "Chuffed tries the best solution's values first", "chuffed")
    polarity: str = option("usual last", "Chuffed's activity search gives a variable the value it last had", "chuffed")
    nogoods: str = option("many few", "How many learned clauses Chuffed keeps", "chuffed")
    copying: str = option("usual often", "How often Gecode copies its state, to save recomputing it", "gecode")

    hedges: bool = False  # the search was chosen by a profile, not by the user

    # MiniZinc's standard flags
    all_solutions: bool = False
    intermediate: bool = False
    solution_limit: int | None = None
    threads: int = 1
    seed: int = 1
    statistics: bool = False
    time_limit: int | None = None
    verbose: bool = False
    minizinc_exe: str = "minizinc"

    @property
    def wants_many(self) -> bool:
        """Of a satisfaction problem."""
        return self.all_solutions if self.solution_limit is None else self.solution_limit != 1

    @property
    def delegates(self) -> bool:
        return self.delegate.lower() not in ("", "none")

    def heeds(self, option: Option) -> bool:
        own = {"genet", "egenet", "complete"} if self.engine == "auto" else {"genet", self.engine}
        searches = {self.delegate.lower().rpartition(".")[2]} if self.delegates else own
        return not option.searches or bool(option.searches & searches)


OPTIONS = {each.name: Option(each.name, **each.metadata) for each in fields(Settings) if each.metadata}
CHOICES = tuple(each for each in OPTIONS.values() if each.values)
