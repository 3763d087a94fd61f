"""Finds and loads a submission, and runs it in a limited, confined child process."""
