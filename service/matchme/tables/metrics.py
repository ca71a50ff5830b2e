"""What the tables count, for Prometheus."""

from collections.abc import Sequence

from prometheus_client import Counter, Gauge, Histogram

from matchme.tables.storage.store import Change

live_games = Gauge("matchme_live_games", "Games held in memory.")
games_opened = Counter("matchme_games_opened", "Games opened, rematches included.")
games_finished = Counter("matchme_games_finished", "Games played to the reveal.")
commits = Counter("matchme_commits", "Groups of events committed together.")
events_saved = Counter("matchme_events_saved", "Moves and other events saved.")
storage_failures = Counter("matchme_storage_failures", "Groups that the database failed.")
bot_seconds = Histogram("matchme_bot_seconds", "Time a bot took over a move.", ["teammate"])
bot_fallbacks = Counter("matchme_bot_fallbacks", "Moves made in a teammate's place.", ["teammate"])


def count_saved(changes: Sequence[Change]) -> None:
    if writes := [change for change in changes if change.events]:
        commits.inc()
        events_saved.inc(sum([len(change.events) for change in writes]))
        games_opened.inc(sum([change.after == 0 for change in writes]))
        games_finished.inc(sum([bool(change.records) for change in writes]))
