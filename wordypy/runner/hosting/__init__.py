"""Runs where the bot runs: asks it for guesses, times it, and copies it."""
