"""Training instances. Each is flattened once, and then travels as bytes, so that workers need no shared files."""

import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path
from threading import get_ident

from fzn_genet.core.errors import GenetError
from fzn_genet.core.installation import minizinc, write_configuration
from fzn_genet.flatzinc.reader import Instance, load, parse
from fzn_genet.profile.format import Family

HEADER = re.compile(rb"\A(?:%.*\n|\s)*")  # it names temporary files, and would make each flattening look new
DATA_SUFFIXES = (".dzn", ".json")


@dataclass(frozen=True)
class Case:
    path: Path = field(repr=False)
    digest: str
    size: int
    maximises: bool
    packed: bytes = field(repr=False, compare=False)

    @property
    def flatzinc(self) -> bytes:
        return zlib.decompress(self.packed)

    def instance(self) -> Instance:
        return parse(self.flatzinc, str(self.path))


def data_files(paths: Iterable[Path]) -> list[Path]:
    """A folder stands for the data files under it."""
    found: list[Path] = []
    for path in map(Path, paths):
        inside = (file for file in path.rglob("*") if file.suffix.lower() in DATA_SUFFIXES)
        found += sorted(file for file in inside if not file.name.endswith(".genet.json")) if path.is_dir() else [path]
    return list(dict.fromkeys(found))


class Flattener:
    """With a solver configuration of its own, so that Genet need not be registered."""

    def __init__(self, model: Path, folder: Path) -> None:
        self.model, self.folder, self.solver = model.resolve(), folder, write_configuration(folder)
        minizinc("--model-check-only", "--solver", str(self.solver), str(self.model))

    def flatten(self, data: Path) -> tuple[Case, Family] | GenetError:
        target = self.folder / f"{get_ident()}.fzn"
        files = ["--fzn", str(target), str(self.model), "-d", str(data.resolve())]
        try:
            minizinc("-c", "--solver", str(self.solver), "--no-output-ozn", *files)
            source = HEADER.sub(b"", load(target))
            instance = parse(source, "its FlatZinc")
        except GenetError as error:
            return error
        if instance.model.infeasible or (not instance.model.output_variables and not instance.optimises):
            return GenetError("MiniZinc settles it without a solver")
        digest = blake2b(source, digest_size=12).hexdigest()
        case = Case(data, digest, len(source), instance.maximises, zlib.compress(source, 1))
        return case, Family(self.model.name, instance.goal, instance.names, instance.predicates)
