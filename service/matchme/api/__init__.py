"""The HTTP API: routes, wire models and limits."""
