"""Keeps a bot's process away from the rest of the machine."""
