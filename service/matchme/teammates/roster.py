"""Teammates by spec. One roster shares one encoder and one lexicon among all its seats."""

import os
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager

from matchme.game.cards import Deck
from matchme.teammates.bot import Bot
from matchme.teammates.bot.characters import Character
from matchme.teammates.bot.leading import Leader
from matchme.teammates.chance import RandomTeammate
from matchme.teammates.default import DefaultTeammate
from matchme.teammates.errors import UnknownTeammate
from matchme.teammates.interface import Clue, Teammate
from matchme.teammates.memory import Memory, RememberingTeammate
from matchme.teammates.plugin import PickFunction, checked_teammate, load_plugin
from matchme.teammates.spec import Spec, parse_spec
from matchme.teammates.suggestions import suggest_clues
from matchme_embeddings.encoder import Encoder


class Roster:
    """Specs can name files, modules and paid models: take them only from the operator."""

    def __init__(self) -> None:
        self.encoder = Encoder(os.environ.get("MATCHME_ENCODER"))
        self.default = DefaultTeammate(self.encoder)
        self.leader = Leader(self.default)
        self._teammates: dict[str, Teammate] = {"default": self.default, "random": RandomTeammate()}

    def teammate(self, spec: str) -> Teammate:
        if spec in self._teammates:
            return self._teammates[spec]
        parsed = parse_spec(spec)
        if parsed.text not in self._teammates:
            self._teammates[parsed.text] = self._build(parsed)
        return self._teammates[parsed.text]

    def add(self, name: str, teammate: Teammate | PickFunction) -> None:
        """From now on, `name` is a spec for the caller's own code."""
        if name in self._teammates:
            raise UnknownTeammate(f"Two teammates are named {name!r}.")
        self._teammates[name] = checked_teammate(name, teammate)

    def label(self, spec: str) -> str:
        """The teammate's name and whatever helps it, so that nothing gets another's credit."""
        name = spec if spec in self._teammates else parse_spec(spec).label
        return " + ".join([name, *self.teammate(spec).helped_by])

    def bot(
        self,
        spec: str,
        human_like: bool = False,
        *,
        character: Character | None = None,
        memories: Sequence[Memory] = (),
        heard: Sequence[str] = (),
    ) -> Bot:
        """`memories` has one for each person at the table, in this deck and language."""
        teammate = self.teammate(spec)
        if any(memories):
            teammate = RememberingTeammate(teammate, self.default, memories)
        return Bot(teammate, self.leader, human_like, character, tuple(heard))

    async def clues(
        self, spec: str, deck: Deck, topic: str, hand: Sequence[str] | None = None, count: int = 5
    ) -> list[Clue]:
        return await suggest_clues(self.teammate(spec), self.leader, deck, topic, hand, count)

    async def start(self, specs: Iterable[str]) -> None:
        for teammate in dict.fromkeys(map(self.teammate, specs)):
            await teammate.start()

    async def close(self) -> None:
        for teammate in self._teammates.values():
            await teammate.close()
        self.encoder.close()

    def _build(self, spec: Spec) -> Teammate:
        match spec.kind, bool(spec.target):
            case "default" | "random", False if spec.options:
                spec.only()
            case "similarity", True:
                from matchme.teammates.similarity import SimilarityTeammate

                spec.only("template")
                return SimilarityTeammate(spec.target, spec.options.get("template"))
            case "llm" | "hybrid", True:
                from matchme.teammates.llm import llm_teammate

                return llm_teammate(spec, self.default)
            case "fitted", True:
                from matchme.teammates.community import load_community

                spec.only()
                return load_community(spec.target, self.default)
            case "python", True:
                spec.only()
                return load_plugin(spec.target)
        raise UnknownTeammate(
            f"There is no teammate {spec.text[:60]!r}. Use default, random, similarity:MODEL, "
            "llm:MODEL, hybrid:MODEL, fitted:FILE or python:MODULE:NAME."
        )


@asynccontextmanager
async def started_roster(specs: Iterable[str]) -> AsyncIterator[Roster]:
    roster = Roster()
    try:
        await roster.start(specs)
        yield roster
    finally:
        await roster.close()
