"""Finds programs that are alike, as a ranking for a person to read. No code is run."""
