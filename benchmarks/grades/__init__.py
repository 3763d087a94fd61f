"""Is every grade right? Sixty students, scored apart from the grader and then by it."""
