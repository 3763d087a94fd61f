"""`wordypy class gradescope`: the zip that Gradescope builds an autograder from."""

from pathlib import Path

import click

from wordypy.assignment.file import FILE_NAME, default_assignment, read_assignment
from wordypy.assignment.found import read_found_whole
from wordypy.assignment.verifying import verify
from wordypy.classroom import autograder
from wordypy.classroom.intake.taking_in import draw_seed
from wordypy.cli.class_shared import PATH, assignment_option, note, say
from wordypy.cli.options import Number, jobs_option, seed_option
from wordypy.cli.output import check_outputs
from wordypy.errors import InputError
from wordypy.files import write_whole


@click.command("gradescope")
@assignment_option
@click.option(
    "--out", type=PATH, default="autograder.zip", metavar="FILE", show_default=True, help="The zip."
)
@click.option(
    "--minutes",
    type=Number(min=0, min_open=True),
    default=autograder.USUAL_MINUTES,
    metavar="N",
    help="The autograder timeout set in Gradescope.  [default: 10]",
)
@click.option(
    "--container-memory",
    type=click.IntRange(min=384),
    default=autograder.USUAL_MEGABYTES,
    metavar="MB",
    help="The memory set in Gradescope.  [default: 768]",
)
@seed_option(None)
@jobs_option
def command(
    assignment_file: Path | None,
    out: Path,
    minutes: float,
    container_memory: int,
    seed: int | None,
    jobs: int,
) -> None:
    """Build an autograder zip for Gradescope.

    Without --assignment it uses the assignment.toml in this folder, or else the defaults. One that
    has tests or a rules file must be named.
    Without --seed it draws a secret one, and keeps it when the same zip is built again.
    """
    if minutes > autograder.MOST_MINUTES:
        raise InputError(
            f"Gradescope allows at most {autograder.MOST_MINUTES} minutes, not {minutes:g}."
        )
    if assignment_file:
        asked = read_assignment(assignment_file)
    elif Path(FILE_NAME).exists():
        assignment_file = Path(FILE_NAME)
        asked = read_found_whole(assignment_file)
    else:
        asked = default_assignment()
    note(f"Using {assignment_file or 'the default assignment'}.")
    for line in verify(asked):
        note(line)
    check_outputs([str(out.absolute())], [assignment_file])
    earlier = autograder.earlier_seed(out)
    if seed is None:
        seed = draw_seed() if earlier is None else earlier

    assignment = autograder.fit_memory(asked, container_memory)
    if assignment != asked:
        note(f"A bot gets {assignment.limits.memory} MB there, to fit in {container_memory} MB.")
    if asked.rubric.manual or asked.late:
        note(
            "The autograder gives no marks by hand and no late penalty. "
            "For those, give Gradescope's export to `class grade`."
        )
    if asked != asked.public():
        note(f"Hidden tests and private results have the visibility {asked.gradescope_hidden}.")
    write_whole(out, autograder.build_autograder(assignment, seed, minutes))
    say(f"Wrote {out}, with the secret seed {seed}.")
    points = asked.rubric.total - sum(asked.rubric.manual.values())
    say("Upload it at Configure Autograder, and turn on the leaderboard in the settings.")
    say(f"Set the autograder's points to {points:g}.")
