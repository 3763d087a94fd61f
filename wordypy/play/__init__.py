"""The game for people, and its statistics."""
