"""What a student hands in: archives, notebooks and candidate bots, read without being run."""
