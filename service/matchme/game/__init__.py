"""The rules of both editions. Pure: no files written, no clock, no global randomness."""
