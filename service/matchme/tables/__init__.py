"""Live games: seats and tokens, one writer, bots' turns, storage."""
