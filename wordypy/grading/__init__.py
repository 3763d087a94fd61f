"""Plays a bot on every target, checks it against the requirements, and explains its losses."""
