"""What a bot does with its seat's view: choose a subject, give a clue, play a card."""

from matchme.teammates.bot.moves import ClueNote, Move, Reason
from matchme.teammates.bot.playing import Bot

__all__ = ["Bot", "ClueNote", "Move", "Reason"]
