"""A whole class: the assignment file, LMS downloads, batches, gradebooks and Gradescope."""
