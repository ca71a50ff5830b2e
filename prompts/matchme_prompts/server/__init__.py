"""Talking to an OpenAI-compatible server: requests, replies, faults and calls in flight."""
