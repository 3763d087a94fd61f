"""Evaluates bots from start to end: their games, their checks, their causes and their points."""
