"""`wordypy class`: a whole class. Each subcommand is the `command` of a class_*.py file here."""

import importlib

import click

# In the order in which an instructor needs them.
_COMMANDS = ("init", "grade", "show", "repair", "override", "export", "gradescope")


class _Subcommands(click.Group):
    """Imports only the subcommand that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            choices = ", ".join(_COMMANDS)
            raise click.UsageError(f"`class` has no command {cmd_name!r}. Choose from {choices}.")
        found: click.Command = importlib.import_module(f"wordypy.cli.class_{cmd_name}").command
        return found


@click.group("class", cls=_Subcommands, invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """Grade a whole class, from the LMS download to the gradebook."""
    if context.invoked_subcommand is None:
        click.echo(context.get_help())
