import io
from subprocess import CompletedProcess

import pytest

from wordypy.cli import main


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Like `wordypy`, but in this process: for a test that is not about the process itself."""

    def run(*arguments, input="", env=None, cwd=tmp_path):
        own = {"WORDYPY_HOME": str(tmp_path / "home"), "COLUMNS": "100"}
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as stop:
            patch.chdir(cwd)
            patch.setattr("wordypy.lookup.cores", lambda: 1)  # Each core would start a process.
            patch.setattr("sys.stdin", io.StringIO(input))
            for name, value in (own | (env or {})).items():
                patch.setenv(name, value)
            main(list(map(str, arguments)))
        return CompletedProcess(arguments, stop.value.code, *capsys.readouterr())

    return run
