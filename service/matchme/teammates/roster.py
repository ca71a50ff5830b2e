"""Teammates by spec. One roster shares one encoder and one lexicon among all its seats."""

import os
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager

from matchme.teammates.bot import Bot
from matchme.teammates.chance import RandomTeammate
from matchme.teammates.default import DefaultTeammate
from matchme.teammates.errors import UnknownTeammate
from matchme.teammates.interface import Teammate
from matchme.teammates.leading import Leader
from matchme.teammates.similarity import SimilarityTeammate
from matchme_embeddings.encoder import Encoder


class Roster:
    """Specs can name files, modules and paid models: take them only from the operator."""

    def __init__(self) -> None:
        self.encoder = Encoder(os.environ.get("MATCHME_ENCODER"))
        self.default = DefaultTeammate(self.encoder)
        self.leader = Leader(self.default)
        self._teammates: dict[str, Teammate] = {"default": self.default, "random": RandomTeammate()}

    def teammate(self, spec: str) -> Teammate:
        if spec not in self._teammates:
            self._teammates[spec] = self._build(spec)
        return self._teammates[spec]

    def bot(self, spec: str, human_like: bool = False) -> Bot:
        return Bot(self.teammate(spec), self.leader, human_like)

    async def start(self, specs: Iterable[str]) -> None:
        for teammate in [self.teammate(spec) for spec in specs]:
            await teammate.start()

    async def close(self) -> None:
        for teammate in self._teammates.values():
            await teammate.close()
        self.encoder.close()

    def _build(self, spec: str) -> Teammate:
        kind, _, name = spec.partition(":")
        match kind if name else None:
            case "similarity":
                return SimilarityTeammate(name)
            case "llm":
                from matchme.teammates.llm import llm_teammate

                return llm_teammate(name, self.default)
            case "fitted":
                from matchme.teammates.community import load_community

                return load_community(name, self.default)
            case "python":
                from matchme.teammates.plugin import load_plugin

                return load_plugin(name)
        raise UnknownTeammate(
            f"There is no teammate {spec[:60]!r}. Use default, random, similarity:MODEL, "
            "llm:MODEL, fitted:FILE or python:MODULE:NAME."
        )


@asynccontextmanager
async def started_roster(specs: Iterable[str]) -> AsyncIterator[Roster]:
    roster = Roster()
    try:
        await roster.start(specs)
        yield roster
    finally:
        await roster.close()
