"""The entry point. A subcommand's module is imported only when it runs, so that `do` starts quickly."""

import io
import os
import sys
from importlib import import_module

import click

from doomclock.domain.kernel.refusal import Refused, did_you_mean

# In the order of the help page: subcommand, and the module that defines it.
SUBCOMMANDS = {
    "demo": "demo",
    "serve": "serve",
    "do": "do",
    "play": "play",
    "define": "define",
    "board": "look",
    "log": "look",
    "tables": "tables",
    "watch": "watch",
    "odds": "odds",
    "stats": "stats",
    "seat": "seat",
    "settings": "settings",
    "export": "export",
    "render": "render",
    "recordings": "recordings",
    "import": "import_",
    "backup": "backup",
    "restore": "restore",
    "replay": "replay",
    "audit": "audit",
    "help": "help",
}


class Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in SUBCOMMANDS:
            hint = did_you_mean(cmd_name, SUBCOMMANDS) or f" To play a game command, use: doomclock do {cmd_name} …"
            raise click.UsageError(f"No such subcommand: {cmd_name!r}.{hint}", ctx)
        module = import_module(f"doomclock.adapters.cli.{SUBCOMMANDS[cmd_name]}")
        return next(each for each in vars(module).values() if isinstance(each, click.Command) and each.name == cmd_name)


@click.group(cls=Subcommands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="doomclock", prog_name="doomclock")
def doomclock() -> None:
    """Countdowns and pools for tabletop role-playing games: live on stream, undoable and auditable.

    New here? Run `doomclock demo`. `doomclock help` lists the game commands.
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A pipe on Windows would otherwise be Windows-1252.
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        doomclock(prog_name="doomclock", windows_expand_args=False)
    except Refused as refusal:
        sys.exit(f"{refusal.code}: {refusal}")
    except OSError as error:
        sys.exit(f"{error.filename or 'doomclock'}: {error.strerror or error}")
    except Exception as error:
        if os.environ.get("DOOMCLOCK_DEBUG"):
            raise
        sys.exit(f"doomclock met a fault of its own: {error!r}. Set DOOMCLOCK_DEBUG=1 for the traceback.")
