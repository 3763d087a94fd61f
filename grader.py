"""Grade bots: `python grader.py [BOT...] [options]`. The same as `wordypy grade`."""

import sys

if __name__ == "__main__":
    from scripts.bootstrap import ensure_packages

    ensure_packages()

    from wordypy.cli import main
    from wordypy.errors import MissingPackageError

    try:
        main(["grade", *sys.argv[1:]])
    except SystemExit as stop:
        # Only loading a bot shows that it reads pictures.
        if isinstance(stop.__context__, MissingPackageError):
            ensure_packages("pictures")
        raise
