"""Twelve model-written solutions, and the ways in which a copy of one is disguised."""

import ast
import json
from collections.abc import Callable
from pathlib import Path

SOLUTIONS = Path(__file__).with_name("solutions.txt").read_text().split("# ---\n")
ENGINE = """
class GameEngine:
    def play(self, bot, target):
        for attempt in range(1, 7):
            guess = bot.make_guess()
            letters = [Letter(character) for character in guess]
            for position, letter in enumerate(letters):
                letter.in_word = letter.letter in target
                letter.in_correct_place = letter.letter == target[position]
            bot.record_guess_results(guess, letters)
            if guess == target:
                return attempt
        return None
"""
_FIXED = {"self", "__init__", "make_guess", "record_guess_results", "word_list", "Letter", "Bot"}
_FIXED |= {"in_word", "in_correct_place", "is_in_word", "is_in_correct_place"}


def renamed(code: str) -> str:
    """Every variable, attribute and function that the engine does not need by name."""
    tree = ast.parse(code)
    nodes = list(ast.walk(tree))
    fields = {ast.Name: "id", ast.arg: "arg", ast.Attribute: "attr", ast.FunctionDef: "name"}
    named = [(node, fields[type(node)]) for node in nodes if type(node) in fields]
    chosen = {
        getattr(node, field)
        for node, field in named
        if not isinstance(getattr(node, "ctx", None), ast.Load)
    }
    new_names = {name: f"name{number}" for number, name in enumerate(sorted(chosen - _FIXED))}
    for node, field in named:
        if (name := getattr(node, field)) in new_names and (field, name) != ("attr", "letter"):
            setattr(node, field, new_names[name])
    return ast.unparse(tree)


def reformatted(code: str) -> str:
    """Other quotes and indentation, docstrings, type hints and comments."""
    tree = ast.parse(code)
    for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
        function.body.insert(0, ast.Expr(ast.Constant("All my own work.")))
        function.returns = ast.Name("object")
    return ast.unparse(tree).replace("    ", "\t").replace(":\n", ":  # Next.\r\n\r\n")


def reordered(code: str) -> str:
    """Functions, methods and a constructor's last lines in another order, and operands too."""
    tree = ast.parse(code)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef):
            others = [each for each in node.body if not isinstance(each, ast.FunctionDef)]
            node.body = others + [each for each in reversed(node.body) if each not in others]
        elif isinstance(node, ast.FunctionDef) and node.name == "__init__" and len(node.body) > 2:
            node.body[-2:] = reversed(node.body[-2:])
        elif isinstance(node, ast.BoolOp):
            node.values.reverse()
        elif isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq | ast.NotEq):
            node.left, node.comparators[0] = node.comparators[0], node.left
    return ast.unparse(tree)


def padded(code: str) -> str:
    """A print and an idle line in each function, and an engine that hides the copy's share."""
    tree = ast.parse(code)
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    for number, function in enumerate(functions):
        function.body[:0] = ast.parse(f"print('here')\nstep = {number}").body
    return ast.unparse(tree) + ENGINE


def mistyped(code: str) -> str:
    """The middle line of the code opens a bracket that it does not close."""
    lines = code.splitlines()
    lines[len(lines) // 2] += " ("
    return "\n".join(lines)


def notebook(code: str) -> str:
    sources = ["%pip install wordypy", *map(ast.unparse, ast.parse(code).body)]
    cells = [{"cell_type": "code", "metadata": {}, "source": source} for source in sources]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


DISGUISES: dict[str, Callable[[str], str]] = {
    "renamed": renamed,
    "reformatted": reformatted,
    "reordered": reordered,
    "all three": lambda code: reformatted(reordered(renamed(code))),
    "all three, padded": lambda code: reformatted(reordered(renamed(padded(code)))),
    "all three, mistyped": lambda code: mistyped(reformatted(reordered(renamed(code)))),
}
