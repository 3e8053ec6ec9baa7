"""The solver's options, declared once for the command line, the IDE and the reference page."""

from dataclasses import dataclass, field, fields
from typing import Any


@dataclass(frozen=True)
class Choice:
    flag: str
    values: tuple[str, ...]
    help: str

    @property
    def default(self) -> str:
        return self.values[0]


def choice(values: str, help: str) -> Any:
    """The first value is the default."""
    return field(default=values.split()[0], metadata={"values": tuple(values.split()), "help": help})


@dataclass(frozen=True)
class Settings:
    engine: str = choice(
        "auto egenet complete", "Search with local search, with clause learning, or with both together"
    )
    ordering: str = choice("auto random fixed mwo mdpo meio mio ffp sfp", "The order in which EGENET repairs variables")
    lcc: str = choice("off on", "Lazy constraint consistency: EGENET removes values that it finds to have no support")
    preprocess: str = choice("auto none bounds ac sac-bounds sac", "The consistency to enforce before search")

    # MiniZinc's standard flags
    all_solutions: bool = False
    intermediate: bool = False
    solution_limit: int | None = None
    threads: int = 1
    seed: int = 1
    statistics: bool = False
    time_limit: int | None = None
    verbose: bool = False

    @property
    def wants_many(self) -> bool:
        """Of a satisfaction problem."""
        return self.all_solutions if self.solution_limit is None else self.solution_limit != 1


CHOICES = tuple(Choice(f"--{option.name}", **option.metadata) for option in fields(Settings) if option.metadata)
