"""A file with `format = 1` has release 1.0's defaults, which this turns into explicit settings."""

from wordypy.assignment.schema import AssignmentFile

_CHECKS = {"loads": 5, "letter": 5, "word_list": 5, "legal": 25, "adapts": 25, "last_feedback": 5}
_BY_FEEDBACK = {"picture": {"legal": 20, "adapts": 15, "tuple_to_str": 5, "process_image": 10}}


def spell_out_format_1(tables: AssignmentFile) -> None:
    rubric = tables.rubric
    if not rubric.gives_points:
        feedback = (tables.game.feedback or "").strip().lower()
        rubric.checks = {**_CHECKS, **_BY_FEEDBACK.get(feedback, {})}
        rubric.win_rate.points, rubric.mean_guesses.points = 20, 10
    rubric.part_marks = rubric.limit_luck = False
    tables.limits.unplayed = tables.limits.unplayed or "lost"
