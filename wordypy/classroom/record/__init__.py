"""What a results folder records, and the grades that follow from it."""
