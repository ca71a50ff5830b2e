"""What a bot does with its seat's view: choose a subject, give a clue, play a card."""
