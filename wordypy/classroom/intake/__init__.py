"""Takes work in: who is in the class, and what each of them handed in."""
