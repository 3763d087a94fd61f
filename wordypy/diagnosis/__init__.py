"""Explains why a bot loses. Nothing here can change a grade."""
