"""`simulate`: whole games with people drawn from a log."""
