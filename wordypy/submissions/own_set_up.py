"""Finds where a file gives its bot something that the grader, which makes its own, will not."""

import ast
import re

from wordypy.submissions.candidates import METHODS, bot_definitions
from wordypy.submissions.sources import Source

_NO_SETTING = re.compile(r"verbose|debug|print|show|log|quiet|silent|reset|^start$", re.IGNORECASE)


def set_up_line(source: Source, class_name: str) -> str | None:
    """A line such as `MyBot(path, smart=True)`, `bot.smart = True` or `bot.train()`."""
    bot = next((each for each in bot_definitions(source) if each.name == class_name), None)
    if not bot:
        return None
    made: set[str] = set()
    for cell, top in source.placed(ast.stmt):
        for node in () if isinstance(top, ast.ClassDef) else ast.walk(top):
            is_set_up = False
            match node:
                case ast.Assign([ast.Name(name)], ast.Call(ast.Name(cls))) if cls == class_name:
                    made.add(name)
                case ast.Call(ast.Name(cls)) if cls == class_name:
                    is_set_up = _has_a_setting(node, bot)
                case ast.Assign([ast.Attribute(ast.Name(name), member)], value) if name in made:
                    is_a_test = isinstance(value, ast.List)  # As in `bot.words = ["DOGGY"]`.
                    is_set_up = not (is_a_test or _NO_SETTING.search(member))
                case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), member))) if name in made:
                    is_set_up = _is_set_up_method(bot, member)
            if is_set_up:
                return cell.line(getattr(node, "lineno", 1))
    return None


def _method(bot: ast.ClassDef, name: str) -> ast.FunctionDef | None:
    methods = (each for each in bot.body if isinstance(each, ast.FunctionDef))
    return next((each for each in methods if each.name == name), None)


def _has_a_setting(call: ast.Call, bot: ast.ClassDef) -> bool:
    """Is an optional parameter, after the word file, given a constant that is not its default?"""
    if not (constructor := _method(bot, "__init__")):
        return False
    names = [each.arg for each in constructor.args.args[1:]]
    given = dict(zip(names, call.args, strict=False)) | {k.arg: k.value for k in call.keywords}
    for name, default in zip(reversed(names[1:]), constructor.args.defaults[::-1], strict=False):
        value = given.get(name)
        is_other = isinstance(value, ast.Constant) and ast.dump(value) != ast.dump(default)
        if is_other and not _NO_SETTING.search(name):
            return True
    return False


def _is_set_up_method(bot: ast.ClassDef, name: str) -> bool:
    """Does this method store something, though neither the grader nor the bot ever calls it?"""
    method = _method(bot, name)
    if not method or name in METHODS or _NO_SETTING.search(name):
        return False
    code = ast.unparse(method)
    stores = re.search(r"\bself\.\w+(?:\[.*\])? \S?= |\bself\.\w+\.\w+\(", code)
    is_called = any(getattr(node, "attr", None) == name for node in ast.walk(bot))
    return bool(stores) and not is_called and METHODS[0] not in code
