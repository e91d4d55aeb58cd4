"""`checker completion`"""

from __future__ import annotations

import click
from click.shell_completion import get_completion_class


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish", "powershell"], case_sensitive=False))
@click.pass_context
def command(ctx: click.Context, shell: str) -> int:
    """Print the script that makes Tab complete commands, flags and fixes."""
    completion = get_completion_class(shell)
    assert completion is not None
    click.echo(completion(ctx.find_root().command, {}, "checker", "_CHECKER_COMPLETE").source())
    return 0
