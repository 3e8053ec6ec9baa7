"""Decides what kind of run the options and the file call for. Only what that needs is imported."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from fzn_genet.core.errors import FloatModel, GenetError
from fzn_genet.core.options import Settings
from fzn_genet.flatzinc.reader import load, parse
from fzn_genet.portfolio.run import Printable, Run
from fzn_genet.portfolio.solving import Solving
lazy from fzn_genet.delegate.backend import Backend
lazy from fzn_genet.delegate.children import Children
lazy from fzn_genet.portfolio.delegation import Delegation
lazy from fzn_genet.portfolio.floats import FloatSolving
lazy from fzn_genet.portfolio.guidance import Guidance
lazy from fzn_genet.profile.format import read_profile


class Launch:
    def __init__(
        self, path: Path, options: dict[str, Any], announce: Callable[[Printable], None], log: Callable[[str], None]
    ) -> None:
        """The options that were given win over those of a profile."""
        self.path, self.announce, self.log, self.profile = path, announce, log, None
        if options.get("profile"):
            self.profile = read_profile(Path(options["profile"]))
            tuned = self.profile.tuning.options() if self.profile.tuning else {}
            hedges = options.keys().isdisjoint(("engine", "activity", "ordering"))
            options = tuned | options
            options["hedges"] = hedges and not Settings(**options).delegates
        self.settings = Settings(**options)

    @cached_property
    def children(self) -> Children:
        return Children()

    def start(self) -> Run:
        settings, source = self.settings, load(self.path)
        try:
            instance = parse(source, str(self.path))
        except FloatModel as error:
            if settings.delegate and not settings.delegates:
                raise GenetError(f"{error}, which Genet's own engines cannot solve") from None
            return FloatSolving(source, settings, self.announce, self.children)
        self.log(f"read: {len(instance.model)} variables, {instance.model.row_count} constraints")
        guidance = delegate = None
        if self.profile:
            self.profile.check(instance, settings.profile)
            guidance = Guidance(self.profile)
        if settings.delegates:
            backend = Backend(settings.delegate, settings)
            delegate = partial(Delegation, source=source, backend=backend, children=self.children)
        return Solving(instance, settings, self.announce, self.log, guidance, delegate)

    def close(self) -> None:
        if "children" in vars(self):
            self.children.close()
