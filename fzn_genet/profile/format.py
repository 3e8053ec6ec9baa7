"""The profile: one versioned JSON file for a model family. docs/profile.md describes it."""

import os
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from fzn_genet.core.errors import GenetError
from fzn_genet.core.options import OPTIONS
from fzn_genet.flatzinc.reader import Goal, Instance
from fzn_genet.profile.bounds import BoundModel
lazy from fzn_genet.profile.rules import parse_rule

VERSION = 1
LARGEST_FILE = 100_000_000  # bytes
STORED = {option.key: option for option in OPTIONS.values() if option.name != "profile"}


class Family(Struct, forbid_unknown_fields=True):
    """A fingerprint. The data decides which variables and predicates reach FlatZinc, so it asks only for likeness."""

    model: str
    goal: Goal
    names: list[str]
    predicates: list[str]

    def absorb(self, other: Family) -> None:
        self.names = sorted({*self.names, *other.names})
        self.predicates = sorted({*self.predicates, *other.predicates})

    def mismatch(self, instance: Instance | Family) -> str | None:
        traits, known = {*instance.names, *instance.predicates}, {*self.names, *self.predicates}
        if instance.goal != self.goal:
            return f"its goal is to {self.goal}, not to {instance.goal}"
        if self.names and instance.names and known.isdisjoint(instance.names):
            return f"its variables are {', '.join(self.names[:3])}, not {', '.join(instance.names[:3])}"
        if len(traits - known) > max(len(traits & known), 2):
            return f"it has no {', '.join(sorted(traits - known)[:3])}"
        return None


class Tuning(Struct, forbid_unknown_fields=True):
    settings: dict[str, str]
    speedup: float = 1.0  # over the defaults, in the runs that confirmed it
    instances: int = 0

    def __post_init__(self) -> None:
        for key, value in self.settings.items():
            if key not in STORED:
                raise ValueError(f"there is no option '{key}'")
            if STORED[key].values and value.lower() not in STORED[key].values:
                raise ValueError(f"{key} is one of {', '.join(STORED[key].values)}, not '{value}'")

    def options(self) -> dict[str, str]:
        return {STORED[key].name: text.lower() if STORED[key].values else text for key, text in self.settings.items()}


class Rule(Struct, forbid_unknown_fields=True):
    formula: str
    rival: str = ""  # the best classical rule
    gain: float = 0.0  # over that, as a share of its cost
    instances: int = 0

    def __post_init__(self) -> None:
        parse_rule(self.formula)


class Header(Struct):
    format: Literal["genet-profile"]
    version: int


class Profile(Header, forbid_unknown_fields=True):
    family: Family
    tuning: Tuning | None = None
    bounds: BoundModel | None = None
    rule: Rule | None = None

    def check(self, instance: Instance | Family, path: Path | str) -> None:
        if reason := self.family.mismatch(instance):
            raise GenetError(f"{path}: this profile is for another model, {self.family.model}: {reason}")


def read_profile(path: Path) -> Profile:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise GenetError(f"{path}: the profile is larger than the limit of 100 MB")
        text = path.read_text(encoding="utf-8-sig")
        if (version := msgspec.json.decode(text, type=Header).version) > VERSION:
            raise GenetError(f"{path}: this profile has version {version}, from a newer release; upgrade Genet")
        return msgspec.json.decode(text, type=Profile)
    except OSError as error:
        raise GenetError(f"{path}: {error.strerror}") from None
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise GenetError(f"{path}: this is not a Genet profile, or it is damaged: {error}") from None


def open_profile(path: Path, family: Family) -> Profile:
    """The profile to add to. A file that is anything but a profile of this family is refused, and so kept."""
    if not path.exists():
        return Profile("genet-profile", VERSION, family)
    profile = read_profile(path)
    profile.check(family, path)
    profile.family.absorb(family)
    return profile


def write_profile(path: Path, profile: Profile) -> None:
    """All or nothing. Sections have a line each, and the long bound model comes last, for those who edit the rest."""
    sections = sorted(msgspec.structs.asdict(profile).items(), key=lambda section: section[0] == "bounds")
    lines = [b'  "%s": %s' % (name.encode(), msgspec.json.encode(value)) for name, value in sections if value]
    path = path.resolve()
    draft = path.with_name(f"{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(b"{\n" + b",\n".join(lines) + b"\n}\n")
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
