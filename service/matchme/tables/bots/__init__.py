"""Taking the bots' turns."""
