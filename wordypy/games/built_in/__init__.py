"""The word games that come with WordyPy. To add one, write its module and name it here."""

from wordypy.games.built_in import course, hard, match, wordle, wordypy
from wordypy.games.rules import Rules

BUILT_IN = {
    "wordypy": Rules.from_names(vars(wordypy)),
    "course": Rules.from_names(vars(course)),
    "wordle": Rules.from_names(vars(wordle)),
    "hard": Rules.from_names(vars(hard)),
    "match": Rules.from_names(vars(match)),
}
