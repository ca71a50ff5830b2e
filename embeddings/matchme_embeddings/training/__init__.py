"""Fitting the lexicon and the network to the labels. This needs the `similarity` extra."""
