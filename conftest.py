"""Registers `pytest --bot`, which pytest accepts only from the top folder."""

from wordypy.requirement_tests import pytest_addoption

__all__ = ["pytest_addoption"]
