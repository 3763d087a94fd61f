"""Views of results: the terminal, plain text, notebooks, JSON, JUnit and HTML."""
