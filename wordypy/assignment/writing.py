"""An assignment written out whole: a commented assignment.toml, and clean copies of its lists."""

import json
import shlex

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from wordypy.assignment.file import FILE_NAME, Assignment
from wordypy.assignment.schema import FORMAT
from wordypy.assignment.starters import TEMPLATES
from wordypy.games import RULES, WordGame
from wordypy.options import GameOptions
from wordypy.submissions.archives import Files
from wordypy.submissions.reference import REFERENCE_BOTS


def assignment_files(assignment: Assignment) -> Files:
    """Files that, put side by side in any folder, read back as this same assignment."""
    lists = _word_files(assignment.public_options, "")
    if assignment.is_private:
        lists |= _word_files(assignment.options, "private-")
    game, _ = assignment.public_options.load()
    text = render_text(
        FILE_NAME,
        format=FORMAT,
        assignment=assignment,
        game=game,
        lists=lists,
        rule_sets=RULES,
        bots=REFERENCE_BOTS[game.kind],
    )
    tests = {file.name: file.source.encode() for file in assignment.tests}
    return lists | tests | {FILE_NAME: text}


def render_text(template: str, **values: object) -> bytes:
    """Fill in a template that is not HTML. Lines end in LF, as shell scripts need."""
    jinja = Environment(
        loader=FileSystemLoader(TEMPLATES),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    jinja.filters.update(toml=_toml, shell=shlex.quote)
    return jinja.get_template(template).render(values).encode("utf-8", errors="replace")


def _toml(value: str | bool | float) -> str:
    if isinstance(value, str | bool):
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    return f"{value:.15g}"


def _word_files(options: GameOptions, prefix: str) -> Files:
    game, _ = options.load()
    if not isinstance(game, WordGame):
        return {}
    lists = {"words": game.words} | ({"answers": game.answers} if options.answers else {})
    return {
        f"{prefix}{name}.txt": "".join(f"{word}\n" for word in words).encode()
        for name, words in lists.items()
    }
