"""Turns the files that a student hands in into a bot class, or says why it cannot."""
