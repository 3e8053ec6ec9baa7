"""What every long run needs: its instances, parallel trials that are never lost, a budget, and its profile."""

import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import monotonic
from typing import Any, Self

import msgspec
from joblib import Parallel, cpu_count, delayed, parallel_config
from tqdm import tqdm
lazy from distributed import Client

from fzn_genet import __version__
from fzn_genet.core.errors import GenetError
from fzn_genet.learning.cases import Case, Flattener, data_files
from fzn_genet.profile.format import Family, Profile, open_profile, read_profile, write_profile

BATCH = 16  # trials for each job between looks at the budget


@dataclass(frozen=True)
class Effort:
    budget: float = 300  # seconds
    jobs: int | None = None  # trials at once; by default one for each core
    cluster: str | None = None  # the address of a Dask scheduler
    seed: int = 1
    quiet: bool = False


class Record(msgspec.Struct, array_like=True):
    key: str
    seconds: float
    result: Any


class Study(ExitStack):
    """Finished trials go into a journal beside the profile. A run that is started again makes the same choices, finds
    their results there, and so catches up at once. The journal is removed when the profile has been written."""

    def __init__(self, command: str, model: Path, profile: Path, effort: Effort) -> None:
        super().__init__()
        self.command, self.model, self.path, self.effort = command, Path(model), Path(profile), effort
        self.jobs = self.local_jobs = effort.jobs or cpu_count(only_physical_cores=True)
        self.began, self.replayed = monotonic(), 0.0
        self.journal = self.beside("trials")
        self.records: dict[str, Record] = {}
        self.seen: set[str] = set()
        if self.path.exists():
            read_profile(self.path)  # before any time is spent

    def __enter__(self) -> Self:
        for line in self.journal.read_bytes().splitlines() if self.journal.exists() else ():
            with suppress(msgspec.MsgspecError):  # a kill may have cut the last line short
                record = msgspec.json.decode(line, type=Record)
                self.records[record.key] = record
        if self.records:
            self.say(f"resuming after {len(self.records)} finished trials")
        if self.effort.cluster:
            self.connect(self.effort.cluster)
        warnings.filterwarnings("ignore", "A worker stopped")  # joblib renews a worker that has grown, and says so
        self.callback(self.drop_empty_journal)
        self.writer = self.enter_context(self.journal.open("ab", buffering=0))
        shape = "{desc} {percentage:3.0f}%|{bar}| {n:.0f}/{total:.0f} s{postfix}"
        self.bar = self.enter_context(
            tqdm(total=self.effort.budget, desc=self.command, bar_format=shape, disable=self.effort.quiet or None)
        )
        return self

    def drop_empty_journal(self) -> None:
        if not self.records:
            self.journal.unlink(missing_ok=True)

    def connect(self, address: str) -> None:
        try:
            client = self.enter_context(Client(address, timeout=10))
        except ImportError:
            raise GenetError("--cluster needs Dask; install Genet with its [cluster] extra") from None
        except (OSError, ValueError) as error:
            raise GenetError(f"no Dask scheduler answers at {address}: {error}") from None
        self.jobs = self.effort.jobs or max(1, sum(client.nthreads().values()))
        self.enter_context(parallel_config(backend="dask"))

    def beside(self, suffix: str) -> Path:
        return self.path.with_name(f"{self.path.name}.{self.command}.{suffix}")

    def say(self, message: str) -> None:
        if not self.effort.quiet:
            tqdm.write(message, file=sys.stderr)

    def load(self, data: Iterable[Path], is_enough: Callable[[int], bool] = lambda _: False) -> list[Case]:
        """The distinct instances that flatten, smallest first. They are drawn at random until there are enough."""
        files, found = data_files(data), list[tuple[Case, Family]]()
        Random(self.effort.seed).shuffle(files)
        with TemporaryDirectory() as folder, parallel_config(backend="threading"):
            flatten = delayed(Flattener(self.model, Path(folder)).flatten)
            for first in range(0, len(files), BATCH * self.local_jobs):
                if found and is_enough(len(found)):
                    break
                batch = files[first : first + BATCH * self.local_jobs]
                for file, result in zip(batch, Parallel(self.local_jobs)(map(flatten, batch)), strict=True):
                    if isinstance(result, GenetError):
                        self.say(f"skipped {file}: {result}")
                    else:
                        found.append(result)
                self.show(f"flattened {len(found)} of {len(files)}")
        if not found:
            raise GenetError("no instance could be used" if files else "no .dzn or .json file was found")
        goal = Counter(family.goal for _, family in found).most_common(1)[0][0]
        cases, (self.family, *others) = zip(*(each for each in found if each[1].goal == goal), strict=True)
        for other in others:
            self.family.absorb(other)
        open_profile(self.path, self.family)
        return sorted({case.digest: case for case in cases}.values(), key=lambda case: case.size)

    @property
    def seconds(self) -> float:
        return monotonic() - self.began + self.replayed / self.jobs

    @property
    def progress(self) -> float:
        """The share of the budget that is spent."""
        return self.seconds / self.effort.budget

    def show(self, status: str | None = None) -> None:
        if status is not None:
            self.bar.set_postfix_str(status, refresh=False)
        self.bar.update(min(self.seconds, self.effort.budget) - self.bar.n)

    def map[Result](
        self, trial: Callable[..., Result], calls: Sequence[tuple[Any, ...]], shape: type[Result], prefer: str
    ) -> list[Result]:
        """A call is known by the text of its arguments. `prefer` is joblib's: threads or processes."""
        keys = [
            blake2b(repr((__version__, trial.__name__, call)).encode(), digest_size=16).hexdigest() for call in calls
        ]
        self.replayed += sum(self.records[key].seconds for key in set(keys) - self.seen if key in self.records)
        self.seen.update(keys)
        missing = {key: call for key, call in zip(keys, calls, strict=True) if key not in self.records}
        pool = Parallel(self.jobs, prefer=prefer, return_as="generator_unordered", batch_size=1)
        try:
            for record in pool(delayed(timed)(key, trial, call) for key, call in missing.items()) if missing else ():
                self.records[record.key] = record
                self.writer.write(b"\n" + msgspec.json.encode(record))
                self.show()
        except BrokenExecutor:
            raise GenetError("a worker process died, perhaps for want of memory; try again with fewer --jobs") from None
        return [msgspec.convert(self.records[key].result, shape) for key in keys]

    def save(self, **section: Any) -> Profile:
        """The file is read again, since another command may have added to it meanwhile."""
        profile = msgspec.structs.replace(open_profile(self.path, self.family), **section)
        write_profile(self.path, profile)
        self.journal.unlink(missing_ok=True)
        return profile


def timed(key: str, trial: Callable[..., Any], call: tuple[Any, ...]) -> Record:
    began = monotonic()
    result = trial(*call)
    return Record(key, monotonic() - began, msgspec.to_builtins(result))
