"""What the tables count, for Prometheus."""

from collections.abc import Sequence

from prometheus_client import Counter, Gauge, Histogram

from matchme.tables.state.draft import Draft

live_games = Gauge("matchme_live_games", "Games held in memory.")
games_opened = Counter("matchme_games_opened", "Games opened, rematches included.")
games_finished = Counter("matchme_games_finished", "Games played to the reveal.")
commits = Counter("matchme_commits", "Groups of events committed together.")
events_saved = Counter("matchme_events_saved", "Moves and other events saved.")
storage_failures = Counter("matchme_storage_failures", "Reads and writes that the database failed.")
bot_seconds = Histogram("matchme_bot_seconds", "Time a bot took over a move.", ["teammate"])
bot_fallbacks = Counter("matchme_bot_fallbacks", "Moves made in a teammate's place.", ["teammate"])


def count_saved(drafts: Sequence[Draft]) -> None:
    if writes := [part for draft in drafts for part in draft.to_save()]:
        commits.inc()
        events_saved.inc(sum([len(draft.events) for draft in writes]))
        games_opened.inc(sum([draft.saved is None for draft in writes]))
        games_finished.inc(sum([draft.ends_game for draft in writes]))
