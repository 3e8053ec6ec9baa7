"""From a FlatZinc file to an instance."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from fzn_genet.core.errors import GenetError
from fzn_genet.flatzinc.items import Items
from fzn_genet.flatzinc.output import Output
from fzn_genet.model.model import Model
lazy from fzn_genet.flatzinc.annotations import apply_annotations

type Goal = Literal["satisfy", "minimize", "maximize"]
LARGEST_FILE = 2_000_000_000  # bytes; positions in the model's arrays have 32 bits


@dataclass(frozen=True)
class Instance:
    name: str
    model: Model
    output: Output
    maximises: bool
    names: list[str]
    predicates: list[str]

    @property
    def optimises(self) -> bool:
        return self.model.cost >= 0

    @property
    def goal(self) -> Goal:
        return "maximize" if self.maximises else "minimize" if self.optimises else "satisfy"

    def objective(self, cost: int) -> int:
        return -cost if self.maximises else cost


def load(path: Path) -> bytes:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise GenetError(f"{path}: the file is larger than the limit of 2 GB")
        return path.read_bytes()
    except OSError as error:
        raise GenetError(f"{path}: {error.strerror}") from None


def parse(source: bytes, name: str) -> Instance:
    items = Items(source, name)
    if items.annotations:
        apply_annotations(items)
    return Instance(name, items.model, items.output, items.maximises, items.names, items.predicates)
