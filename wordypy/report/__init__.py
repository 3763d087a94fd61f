"""Views of results. A report is a list of `blocks`, which `as_text` or `as_html` draws."""
