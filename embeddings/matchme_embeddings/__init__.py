"""From a word to card probabilities: a lexicon, and an encoder for the words that it lacks."""
