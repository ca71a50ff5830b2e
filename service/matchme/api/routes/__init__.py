"""The routes, and the models of their bodies."""
