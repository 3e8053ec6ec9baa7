"""How both commands end: one line for a problem, and no traceback."""

import sys

import click

from fzn_genet.core.errors import GenetError


def run_command(command: click.Command, name: str) -> int:
    try:
        try:
            return command.main(prog_name=name, standalone_mode=False) or 0
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        return 1
    except click.exceptions.NoArgsIsHelpError as request:
        request.show()
        return 2
    except click.Abort as abort:
        problem, status = str(abort) or "interrupted", 130
    except click.ClickException as error:
        problem, status = error.format_message(), 2
    except (GenetError, OSError) as error:
        problem, status = str(error), 1
    print(f"{name}: {problem}", file=sys.stderr, flush=True)
    return status
