"""Teammates, which say what people would pick for a word, and the bots that they play for."""
