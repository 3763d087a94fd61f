"""What the Python functions display in a real kernel."""

import pytest

from tests.helpers import ROOT, write_words

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    """Run a cell, and get the kind and the content of each thing that it shows."""
    from jupyter_client.manager import start_new_kernel

    folder = tmp_path_factory.mktemp("kernel")
    write_words(folder / "few.txt", ["aback", "crane", "aback"])
    manager, client = start_new_kernel(cwd=folder)

    def run(code):
        shown = []
        client.execute_interactive(code, timeout=120, output_hook=shown.append)
        kinds = ((each["msg_type"], each["content"]) for each in shown)
        return [each for each in kinds if each[0] not in ("status", "execute_input")]

    run(f"import sys; sys.path.insert(0, {str(ROOT)!r})\nfrom wordypy import *")
    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.mark.parametrize(
    ("cell", "displayed"),
    [
        ("{0}", ["execute_result"]),
        ("{0}\n{0}", ["display_data", "execute_result"]),
        ("kept = {0}\n{0}.name\npass", []),
    ],
)
def test_a_result_is_displayed_once_unless_it_is_used(outputs, cell, displayed):
    shown = outputs(cell.format("grade('first', 'few.txt')"))
    assert [kind for kind, _ in shown if kind != "stream"] == displayed
    assert {content["name"] for kind, content in shown if kind == "stream"} == {"stdout"}


def test_bad_input_shows_the_users_line_and_the_message(outputs):
    [(_, error)] = outputs("pass\nBot('nowhere.txt')")
    assert error["traceback"] == [
        "----> 2 Bot('nowhere.txt')",
        "InputError: nowhere.txt does not exist.",
    ]
