"""`run` and `compare`: asking teammates, scoring their answers, and saving them."""
