"""Commands run in this process, which spares a test the loading of NumPy."""

from subprocess import CompletedProcess

import pytest

from wordypy.cli import main


def run_here(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main(list(map(str, arguments)))
    return CompletedProcess(arguments, stop.value.code, *capsys.readouterr())
