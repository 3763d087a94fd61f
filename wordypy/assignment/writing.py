"""An assignment written out: a commented assignment.toml, and copies of the files that it names."""

import json
import shlex

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from wordypy.assignment.file import FILE_NAME, Assignment
from wordypy.assignment.own_files import STARTER_COPY
from wordypy.assignment.schema import FORMAT
from wordypy.assignment.starters import TEMPLATES
from wordypy.games import RULES
from wordypy.options import GameOptions
from wordypy.submissions.archives import Files


def assignment_files(assignment: Assignment) -> Files:
    """Files that, put side by side in any folder, read back as this same assignment.

    The solution is never among them.
    """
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
        starter_copy=STARTER_COPY,
        rule_sets=RULES,
        bots=game.reference_bots,
    )
    tests = {file.name: file.source.encode() for file in assignment.tests}
    starter = {STARTER_COPY: assignment.own.starter.encode()} if assignment.own.starter else {}
    return lists | tests | starter | assignment.files_beside_the_bot | {FILE_NAME: text}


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
    if not game.listed_words:
        return {}
    lists = {"words": game.listed_words, "answers": game.answers if options.answers else ()}
    return {
        f"{prefix}{name}.txt": "".join(f"{word}\n" for word in words).encode()
        for name, words in lists.items()
        if words
    }
