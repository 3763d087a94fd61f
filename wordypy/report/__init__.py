"""Views of results: terminal, JSON, JUnit and HTML. They compute nothing."""
