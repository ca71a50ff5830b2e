"""Tables in memory: saving changes, and waking listeners."""
