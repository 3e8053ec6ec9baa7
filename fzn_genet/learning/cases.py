"""Training instances. Each is flattened once, and then travels as bytes, so that workers need no shared files."""

import json
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path
from tempfile import TemporaryDirectory

from joblib import Parallel, delayed

from fzn_genet.core.errors import GenetError
from fzn_genet.core.installation import configuration, minizinc
from fzn_genet.flatzinc.reader import Instance, load, parse
from fzn_genet.profile.format import Family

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


def flatten_all(
    model: Path, files: Sequence[Path], jobs: int, say: Callable[[str], None]
) -> Iterable[tuple[Case, Family] | None]:
    """None for an instance that is skipped."""
    with TemporaryDirectory() as folder:
        solver = Path(folder, "genet.msc")
        solver.write_text(json.dumps(configuration()), encoding="utf-8")
        minizinc("--model-check-only", "--solver", str(solver), str(model.resolve()))
        calls = (delayed(flatten)(solver, model, data, Path(folder, f"{n}.fzn")) for n, data in enumerate(files))
        for data, result in zip(files, Parallel(jobs, prefer="threads", return_as="generator")(calls), strict=True):
            if isinstance(result, GenetError):
                say(f"skipped {data}: {result}")
            yield None if isinstance(result, GenetError) else result


def flatten(solver: Path, model: Path, data: Path, target: Path) -> tuple[Case, Family] | GenetError:
    files = [str(model.resolve()), "-d", str(data.resolve())]
    try:
        minizinc("-c", "--solver", str(solver), "--no-output-ozn", "--fzn", str(target), *files)
        source = load(target)
        instance = parse(source, "its FlatZinc")
    except GenetError as error:
        return error
    finally:
        target.unlink(missing_ok=True)
    if instance.model.infeasible or (not instance.model.output_variables and not instance.optimises):
        return GenetError("MiniZinc settles it without a solver")
    digest = blake2b(source, digest_size=12).hexdigest()
    case = Case(data, digest, len(source), instance.maximises, zlib.compress(source, 1))
    return case, Family(model.name, instance.goal, instance.names, instance.predicates)
