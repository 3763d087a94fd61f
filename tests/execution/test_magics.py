"""Notebooks define here what they define in IPython itself."""

import json
import subprocess
import sys

import pytest

from tests.submissions import bot_source, games, grade_briefly, notebook, reasons

TOOLS = "def double(x):\n    return 2 * x\nif __name__ == '__main__':\n    SEVEN = 7\n"
# Each leaves a value in RESULT.
NOTEBOOKS = {
    "time": ["%time A = 2; B = 3", "C = %time A * B", "for i in [1]:\n  %time RESULT = C + i"],
    "cell time": ["%%time\ndef f():\n    return (17\n% 5)\n%time RESULT = f()"],
    "timeit defines nothing": [
        "RESULT = 1",
        "%timeit -n1 -r1 RESULT = 2",
        "%%timeit -n1\nRESULT=3",
    ],
    "capture": [
        "%%capture --no-stderr out\n%%time\n!cd .\nA = 4",
        "RESULT = A + len(out.stdout[:0])",
    ],
    "writefile": [
        "%%writefile made.py\nA = 1",
        "%%writefile -a made.py\nA += 5\n",
        "import made\nRESULT = made.A",
    ],
    "run": ["%run tools.py", "RESULT = double(SEVEN)"],
    "run a notebook": ["%run ./other.ipynb", "RESULT = OTHER"],
    "env": ["%env LEVEL=3", "import os\nRESULT = os.environ['LEVEL']"],
    "display": [
        "from IPython.display import HTML, clear_output\nfrom IPython import get_ipython",
        "display(HTML('x'), 1)\nclear_output(wait=True)\nRESULT = get_ipython() is not None",
    ],
}
FILES = {"tools.py": TOOLS, "other.ipynb": notebook("%time OTHER = 9")}

ORACLE = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
shell, found = InteractiveShell.instance(), {}
for name, cells in json.load(sys.stdin).items():
    shell.reset()
    for cell in cells:
        shell.run_cell(cell).raise_error()
    found[name] = [shell.user_ns["RESULT"], "\\n".join(map(shell.transform_cell, cells))]
json.dump(found, open("found.json", "w"))
"""


@pytest.fixture(scope="module")
def in_ipython(tmp_path_factory):
    """For each notebook, its RESULT and the script that Jupyter would export."""
    folder = tmp_path_factory.mktemp("ipython")
    (folder / "tools.py").write_text(TOOLS)
    # Reading a notebook takes a further package, and an .ipy file is run the same way.
    (folder / "other.ipy").write_text("%time OTHER = 9")
    subprocess.run(
        [sys.executable, "-c", f"import os; os.environ['IPYTHONDIR'] = '.ipython'\n{ORACLE}"],
        input=json.dumps(NOTEBOOKS).replace(".ipynb", ".ipy").replace("-n1\\n", "-n1 -r1\\n"),
        text=True,
        cwd=folder,
        check=True,
    )
    return json.loads((folder / "found.json").read_text().replace(".ipy'", ".ipynb'"))


@pytest.mark.slow
@pytest.mark.parametrize("exported", [False, True], ids=["notebook", "exported"])
@pytest.mark.parametrize("name", NOTEBOOKS)
def test_the_bot_sees_what_it_would_in_ipython(name, exported, in_ipython, honest_games):
    expected, script = in_ipython[name]
    bot = bot_source(init=f"assert RESULT == {expected!r}, RESULT")
    own = {"a.py": script + bot} if exported else {"a.ipynb": notebook(*NOTEBOOKS[name], bot)}
    result = grade_briefly(FILES | own)
    assert games(result) == honest_games, reasons(result)
    assert "failed" not in reasons(result)


BOT = bot_source()
WRAPPED = {
    "written and never imported": {"a.ipynb": notebook("%%writefile my_bot.py\n" + BOT)},
    "commented out by Colab": "# Commented out IPython magic to ensure Python compatibility.\n"
    + "".join(f"# {line}\n" for line in ["%%time", *BOT.splitlines()]),
    "pasted with its prompts": {"a.ipynb": notebook(">>> " + BOT.strip().replace("\n", "\n... "))},
    "displays as it plays": bot_source(
        top="from IPython.display import clear_output",
        guess="display(self.turn); clear_output()\n!clear",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("files", WRAPPED.values(), ids=WRAPPED)
def test_a_bot_inside_notebook_commands_plays(files, honest_games):
    result = grade_briefly(files)
    assert (games(result), result.doubts) == (honest_games, [])


def test_an_error_under_a_magic_names_its_own_cell_and_line():
    result = grade_briefly({"a.ipynb": notebook(BOT, "%%time\nx = 1\n%time x.y")})
    assert "a.ipynb, cell 3, line 3: %time x.y" in reasons(result)
