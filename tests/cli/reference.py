"""docs/commands.md, from the commands' own help. Run this module to write it again."""

import inspect

from typer.main import get_command

from hierdb.cli import app
from tests.programs import DOCS

PAGE = DOCS / "commands.md"
INTRODUCTION = """# Commands

Results go to stdout, and notes and progress to stderr. A mistake ends with one message and the exit
status 1, or 2 if it lies in the arguments. This page is generated from `hierdb COMMAND --help`.
"""


def option_row(option):
    value = "" if option.is_flag else f" {option.metavar or 'FORMAT'}"
    default = "" if option.default in (None, False) else f" Default: {option.default}."
    return f"| `{option.opts[0]}{value}` | {option.help}{default} |".replace("\\[", "[")


def section(name, command):
    summary, _, example = inspect.cleandoc(command.help).partition("Example:")
    arguments = [each.metavar for each in command.params if each.param_type_name == "argument"]
    options = [option_row(each) for each in command.params if each.param_type_name == "option"]
    lines = [f"## {name}", "", f"    hierdb {name} {' '.join(arguments)}", "", summary.strip()]
    lines += ["", f"Example: `{example.strip()}`"]
    return "\n".join([*lines, "", "| option | meaning |", "|---|---|", *options, ""])


def page():
    commands = get_command(app).commands
    return "\n".join([INTRODUCTION, *(section(*each) for each in commands.items())])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
