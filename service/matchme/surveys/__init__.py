"""Surveys: a word list for which participants pick cards, one word at a time."""
