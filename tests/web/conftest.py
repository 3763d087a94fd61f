import pytest

from wordypy.cli import wordypy


@pytest.fixture(scope="session")
def make_page():
    """Write the page of an assignment beside it."""
    pytest.importorskip("deno", reason='needs `pip install ".[web]"`')

    def make(assignment):
        page = assignment.with_name("homework.html")
        arguments = ["web", "--out", str(page), "--assignment", str(assignment)]
        wordypy.main(arguments, standalone_mode=False)
        return page

    return make
