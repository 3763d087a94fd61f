"""Plays a bot on its targets, and checks it against the requirements."""
