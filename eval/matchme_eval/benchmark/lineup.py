"""The teammates of a run, each under the name that every table, report and record shows."""

from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cache, cached_property

from matchme.game.cards import Deck
from matchme.game.text import clean_text
from matchme.teammates.community import CommunityTeammate
from matchme.teammates.interface import Teammate
from matchme.teammates.plugin import PickFunction
from matchme.teammates.roster import Roster
from matchme.teammates.spec import named_specs, parse_spec
from matchme_eval.errors import BadSettings
from matchme_eval.logs.picks import Prompt

Entrant = str | PickFunction | Teammate | type[Teammate]
Entrants = Iterable[Entrant] | Mapping[str, Entrant]


@dataclass(frozen=True)
class Lineup:
    roster: Roster
    specs: Mapping[str, str]
    """By label: the teammate's name, and whatever helps it."""

    @property
    def teammates(self) -> dict[str, Teammate]:
        return {label: self.roster.teammate(spec) for label, spec in self.specs.items()}

    def knows(self, prompt: Prompt) -> bool:
        return self._knows(prompt.deck, prompt.text)

    @cached_property
    def _knows(self) -> Callable[[Deck, str], bool]:
        return cache(self.roster.default.knows)

    def encoder_warnings(self, prompts: Iterable[Prompt]) -> list[str]:
        """Says so if the encoder was needed and could not be loaded."""
        needed = any(
            teammate is self.roster.default
            or isinstance(teammate, CommunityTeammate)
            or set(teammate.helped_by) - {"lexicon"}
            for teammate in self.teammates.values()
        )
        problem = self.roster.encoder.problem
        if problem and needed and not all(map(self.knows, prompts)):
            return [f"These figures were made without the encoder. {problem}"]
        return []


def named_entrants(given: Entrant | Entrants) -> dict[str, Entrant]:
    """Specs lose their `NAME=`, and code goes by its own name."""
    named: dict[str, Entrant] = {}
    if isinstance(given, Mapping):
        for name, entrant in given.items():
            text = parse_spec(entrant).text if isinstance(entrant, str) else entrant
            named[clean_text(str(name), "teammate's name")] = text
    else:
        one = isinstance(given, str) or not isinstance(given, Iterable)
        entrants: list[Entrant] = [given] if one else list(given)  # type: ignore[arg-type, list-item]
        specs = named_specs(entrant for entrant in entrants if isinstance(entrant, str))
        for entrant in entrants:
            if isinstance(entrant, str):
                name = parse_spec(entrant).label
                named[name] = specs[name]
            else:
                named[_name_of(entrant, {*specs, *named})] = entrant
    if not named:
        raise BadSettings("Name at least one teammate.")
    return named


def _name_of(code: object, taken: set[str]) -> str:
    name = str(getattr(code, "__name__", type(code).__name__)).strip("<>")
    names = (name if n == 1 else f"{name} {n}" for n in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


@asynccontextmanager
async def started_lineup(entrants: Mapping[str, Entrant]) -> AsyncIterator[Lineup]:
    roster, specs = Roster(), {}
    try:
        for name, entrant in entrants.items():
            spec = entrant if isinstance(entrant, str) else f"python:{name}"
            if not isinstance(entrant, str):
                roster.add(spec, entrant)
            label = name + roster.label(spec).removeprefix(spec)
            if label in specs:
                raise BadSettings(f"Two teammates are named {label!r}.")
            specs[label] = spec
        await roster.start(specs.values())
        yield Lineup(roster, specs)
    finally:
        await roster.close()
