"""Notebooks define here what they define in IPython itself."""

import json
import subprocess
import sys

import pytest

from tests.submissions import bot_source, games, grade_briefly, notebook, reasons
from wordypy.submissions.sources import read_source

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
        "RESULT = A",
    ],
    "writefile": [
        "%%writefile made.py\nA = 1",
        "%%writefile -a made.py\nA += 5\n",
        "import made\nRESULT = made.A",
    ],
    "run": ["%run tools.py", "RESULT = double(SEVEN)"],
    "run a notebook": ["%run ./other.ipynb", "RESULT = OTHER"],
    "cd": [
        "import os\nos.makedirs('sub', exist_ok=True)",
        "%cd sub",
        "RESULT = os.getcwd()[-3:]",
        "%cd ..",
    ],
    "env": ["%env LEVEL=3", "import os\nRESULT = os.environ['LEVEL']"],
    "display": [
        "from IPython.display import HTML, clear_output",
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


@pytest.mark.parametrize(
    "top", ["\n\n%env A=1\n", "# Timed\n%%time\n\n", "!echo \\\n  long \\\n  line\n"]
)
def test_lines_keep_their_numbers_below_a_command(top):
    [cell] = read_source("a.ipynb", notebook(top + "x = 1").encode()).cells
    assert cell.statements[-1].lineno == 4


@pytest.mark.slow
def test_no_shell_command_runs_even_without_a_sandbox(tmp_path):
    touch = f"touch {tmp_path / 'ran'}"
    cells = [f"!{touch}", f"x = !{touch}", f"%sx {touch}", f"%%bash\n{touch}", f"%time !{touch}"]
    (tmp_path / "a.ipynb").write_text(notebook(*cells, BOT))
    command = [sys.executable, "-m", "wordypy", "replay", "a.ipynb", "ABOUT", "--debug"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, input="")
    assert done.stdout.count("Skipped a notebook command") + done.stderr.count(
        "Skipped a notebook command"
    ) == len(cells)
    assert not (tmp_path / "ran").exists()


def test_plain_python_never_imports_ipython(honest_games):
    bot = bot_source(top="import sys", guess="assert 'IPython' not in sys.modules, 7 % 2 != 0")
    assert games(grade_briefly({"a.ipynb": notebook(bot)})) == honest_games
