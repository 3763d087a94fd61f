"""An assignment: its file, its starter pack and its handout."""

FILE_NAME = "assignment.toml"
