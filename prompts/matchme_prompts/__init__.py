"""From a word to card probabilities by a language model, on OpenAI or a compatible server."""
