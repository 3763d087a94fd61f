"""The tests that your bot must pass: pytest tests/test_requirements.py --bot my_bot.py

Without --bot they run on every bot in bots/. `wordypy check my_bot.py` runs the same checks.
"""

from wordypy.requirement_tests import pytest_generate_tests, test_requirement

__all__ = ["pytest_generate_tests", "test_requirement"]
