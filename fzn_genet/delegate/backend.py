"""An installed MiniZinc solver: how to call it, how far to believe it, and how to read what it prints."""

import json
import re
from collections.abc import Iterable, Iterator

from fzn_genet.core.errors import GenetError
from fzn_genet.core.installation import minizinc
from fzn_genet.core.options import Settings

# The largest value, and the largest sum, that a solver handles correctly. Others are taken to have 32 bits.
RANGES = {"gecode": (2**31 - 2, 2**53), "chuffed": (500_000_000, 2**31 - 1)}
RESTART_SCALES = {"fast": "30", "slow": "500"}
SEPARATOR = b"----------\n"
STATISTICS = re.compile(rb"%%%mzn-stat: (nodes|failures|propagations|restarts|nogoods|peakDepth)=(\d+)")


class Backend:
    def __init__(self, name: str, settings: Settings) -> None:
        try:
            found = json.loads(minizinc("--solver-json", name, program=settings.minizinc_exe))
        except GenetError, ValueError:
            raise GenetError(f"MiniZinc has no solver '{name}' to delegate to; see `minizinc --solvers`") from None
        self.settings, self.id, self.standard_flags = settings, found["id"], found.get("stdFlags", [])
        self.name = self.id.rpartition(".")[2]
        if self.name == "genet":
            raise GenetError("Genet cannot delegate to itself")
        self.driver = [settings.minizinc_exe, "--solver", found["extraInfo"].get("configFile") or self.id]
        self.executable = found["extraInfo"].get("executable") if self.name in RANGES else None
        self.largest_value, self.largest_sum = RANGES.get(self.name, (2**31 - 2, 2**31 - 1))

    def command(self, *, optimises: bool, has_search: bool) -> list[str]:
        """For its own FlatZinc. Gecode and Chuffed are called directly, which saves parsing that once more."""
        if self.executable:
            return [self.executable, *self.flags(optimises), *self.tuning(optimises, has_search)]
        return [*self.driver, *self.flags(optimises)]

    def flags(self, optimises: bool) -> list[str]:
        settings = self.settings
        offered = {"-s": [], "-r": [str(settings.seed % 2**31 or 1)], "-p": [str(settings.threads)]}
        flags = [word for flag, value in offered.items() if flag in self.standard_flags for word in (flag, *value)]
        return flags + ["-a"] * (optimises or settings.wants_many)

    def tuning(self, optimises: bool, has_search: bool) -> list[str]:
        settings, flags = self.settings, []
        scale = RESTART_SCALES.get(settings.restarts) if optimises or not settings.wants_many else None
        if self.name == "gecode":
            flags += ["-restart", "luby", "-restart-scale", scale, "-nogoods", "true"] if scale else []
            return flags + ["-c-d", "2"] * (settings.copying == "often")
        if settings.activity != "off":
            flags += ["--restart-scale", "100"]
        if settings.activity != "off" and has_search:  # with none, it uses activity anyway, and toggling aborts it
            flags += ["--toggle-vsids" if settings.activity == "mixed" else "--vsids", "on"]
        flags += ["--restart", "luby", "--restart-scale", scale] if scale else []
        flags += ["--n-of-learnts", "2000"] * (settings.nogoods == "few")
        flags += ["--sat-polarity", "1"] * (settings.polarity == "last")
        return flags + ["--sbps", "on"] * (settings.phase_saving == "on")


class Answers:
    """Splits a solver's output into solutions, and notes how it ended."""

    def __init__(self) -> None:
        self.rest = b""

    def read(self, chunks: Iterable[bytes]) -> Iterator[list[bytes]]:
        """Yields all the solutions that have arrived since the last were taken."""
        for chunk in chunks:
            *solutions, self.rest = (self.rest + chunk).split(SEPARATOR)
            if solutions:
                yield [re.sub(rb"(?m)^%.*\n", b"", solution) for solution in solutions]

    @property
    def is_complete(self) -> bool:
        return re.search(rb"(?m)^(={10}|=====UNSATISFIABLE=====)$", self.rest) is not None

    @property
    def statistics(self) -> dict[str, int]:
        return {name.decode(): int(value) for name, value in STATISTICS.findall(self.rest)}
