"""Grade bots: `python grader.py [BOT...] [options]`. The same as `wordypy grade`."""

import sys

if __name__ == "__main__":
    from scripts.bootstrap import ensure_packages

    ensure_packages()

    from wordypy.cli import main

    main(["grade", *sys.argv[1:]])
