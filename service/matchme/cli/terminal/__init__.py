"""What the commands show in a terminal, worded by the `terminal.json` of each language."""
