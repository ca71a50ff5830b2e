"""The measures of a teammate against picks, with their intervals."""
