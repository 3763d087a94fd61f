"""Run the tests on every core: `python run_tests.py [pytest's arguments]`."""

import sys

if __name__ == "__main__":
    from scripts.bootstrap import ROOT, ensure_packages

    ensure_packages("test")

    import pytest

    # With --bot, a student means the requirement tests, and those of WordyPy itself can wait.
    has_bot = any(word.split("=")[0] == "--bot" for word in sys.argv)
    usual = ["-n", "auto", "--dist", "loadgroup"]
    chosen = [str(ROOT / "tests/test_requirements.py")] if has_bot else usual
    sys.exit(pytest.main(["-c", str(ROOT / "setup.cfg"), *chosen, *sys.argv[1:]]))
