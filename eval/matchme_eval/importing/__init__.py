"""From a study as it was kept to a pick log. `study.import_study` is the way in."""
