"""Copies of a bot that are kept in memory. docs/snapshots.md gives the rule."""
