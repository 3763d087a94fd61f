"""Copies of a bot that are made in memory."""
