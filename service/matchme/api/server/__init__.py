"""Serving the routes: settings, limits, connections and logs."""
