"""A file of an instructor's own rules, as text."""

from typing import NamedTuple

from wordypy.errors import RulesError


class RulesFile(NamedTuple):
    """The file's text travels with the game, so that any process can run it."""

    name: str
    source: str
    # What `rules_trial.py` saw:
    gives_patterns: bool = False  # Each feedback has a G, a Y or a dot for each letter.
    has_usual_colours: bool = False  # And they mean what they do in our own letter games.

    def error(self, problem: str, line: int | None = None) -> RulesError:
        if line is None:
            return RulesError(f"The rules in {self.name} are faulty: {problem}")
        text = "".join(self.source.split("\n")[line - 1 : line]).strip()
        where = f"{self.name}, line {line}: {text}"
        return RulesError(f"The rules in {self.name} are faulty: {problem}\n  {where}")
